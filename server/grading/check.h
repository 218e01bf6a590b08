// Decides whether an output is right. Every grading path comes through here.

#ifndef SERVER_GRADING_CHECK_H_
#define SERVER_GRADING_CHECK_H_

#include <span>
#include <utility>

#include "absl/status/statusor.h"
#include "assay/v1/comparison.pb.h"
#include "assay/v1/problem.pb.h"
#include "server/os/stop_token.h"
#include "server/problems/problem.h"
#include "server/text/content.h"
#include "server/wire/time.h"

namespace assay {

absl::StatusOr<Ruling> CompareContents(const Content& answer, const Content& output,
                                       const v1::Comparison& comparison);

const v1::Comparison& ComparisonFor(const v1::Problem& problem, const Case& test);

// By the problem's checker or its comparison.
Results<Ruling> CheckAttempts(Problem& problem, std::span<const Attempt> attempts,
                              const StopToken& stop);
absl::StatusOr<Ruling> CheckAttempt(Problem& problem, const Attempt& attempt,
                                    const StopToken& stop);

// Fills in the fields that several messages have for a ruling.
template <typename Message>
void RecordRuling(Ruling ruling, Message& message) {
  message.set_verdict(ruling.verdict);
  message.set_reason(std::move(ruling.reason));
  if constexpr (requires { message.score(); }) {
    if (ruling.score) message.set_score(*ruling.score);
  }
  if (ruling.difference) *message.mutable_difference() = *std::move(ruling.difference);
  *message.mutable_check_time() = ToProto(ruling.check_time);
}

}  // namespace assay

#endif  // SERVER_GRADING_CHECK_H_
