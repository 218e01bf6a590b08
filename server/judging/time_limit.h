#ifndef SERVER_JUDGING_TIME_LIMIT_H_
#define SERVER_JUDGING_TIME_LIMIT_H_

#include "assay/v1/problem.pb.h"
#include "server/languages/toolchains.h"
#include "server/task/task.h"

namespace assay {

// A task's limits, before any allowance. One without a time limit gets it from the times of its
// solutions, as its format says. That is done once for a revision, and cached.
absl::StatusOr<v1::Limits> LimitsOf(const Task& task, const HostTools& host, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_JUDGING_TIME_LIMIT_H_
