#ifndef SERVER_GRADING_TIME_LIMIT_H_
#define SERVER_GRADING_TIME_LIMIT_H_

#include "absl/status/statusor.h"
#include "assay/v1/problem.pb.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/problems/jury.h"
#include "server/problems/problem.h"
namespace assay {

// A problem's limits, before any allowance. A package without a time limit gets one from the times
// of its solutions, as its format says. That is done once for a revision, and cached.
absl::StatusOr<v1::Limits> LimitsOf(Problem& problem, Toolchains& toolchains,
                                    const StopToken& stop);

}  // namespace assay

#endif  // SERVER_GRADING_TIME_LIMIT_H_
