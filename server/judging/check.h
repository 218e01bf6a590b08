// Decides whether an output is right. Every grading path comes through here.

#ifndef SERVER_JUDGING_CHECK_H_
#define SERVER_JUDGING_CHECK_H_

#include <span>
#include <utility>

#include "absl/status/statusor.h"
#include "assay/v1/comparison.pb.h"
#include "assay/v1/problem.pb.h"
#include "server/os/stop_token.h"
#include "server/task/task.h"
#include "server/text/content.h"
#include "server/wire/time.h"

namespace assay {

absl::StatusOr<CheckResult> CompareContents(const Content& answer, const Content& output,
                                            const v1::Comparison& comparison);

const v1::Comparison& ComparisonFor(const v1::Problem& problem, const Case& test);

// Checks with the problem's checker if it has one, and otherwise compares with the answers.
Results<CheckResult> CheckOutputs(const Task& task, std::span<const OutputToCheck> outputs,
                                  const StopToken& stop);
absl::StatusOr<CheckResult> CheckOutput(const Task& task, const OutputToCheck& output,
                                        const StopToken& stop);

// Fills in the fields that several messages have for a CheckResult.
template <typename Message>
void RecordCheckResult(CheckResult check, Message& message) {
  message.set_verdict(check.verdict);
  message.set_reason(std::move(check.reason));
  if constexpr (requires { message.score(); }) {
    if (check.score) message.set_score(*check.score);
  }
  if (check.difference) *message.mutable_difference() = *std::move(check.difference);
  *message.mutable_check_time() = ToProto(check.check_time);
}

}  // namespace assay

#endif  // SERVER_JUDGING_CHECK_H_
