#ifndef SERVER_JUDGING_TIME_LIMIT_H_
#define SERVER_JUDGING_TIME_LIMIT_H_

#include <map>
#include <string>

#include "assay/v1/problem.pb.h"
#include "server/judging/test_runner.h"
#include "server/languages/toolchains.h"
#include "server/task/task.h"

namespace assay {

// What a solution did, by the name of the test. The runs have no outputs.
using SolutionRuns = std::map<std::string, TestRun>;
using RunsBySolution = std::map<const Solution*, SolutionRuns>;

// A task's limits, before any allowance. One without a time limit gets it from the times of its
// solutions, as its format says. That is done once for a revision, for all hosts, and again only by
// one that has more of their languages. If this call does it, `runs` gets what they did.
absl::StatusOr<v1::Limits> LimitsOf(const Task& task, const HostTools& host, const StopToken& stop,
                                    RunsBySolution* runs = nullptr);

}  // namespace assay

#endif  // SERVER_JUDGING_TIME_LIMIT_H_
