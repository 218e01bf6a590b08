// A problem's limits, and what they come to for one language.

#ifndef SERVER_TASK_LIMITS_H_
#define SERVER_TASK_LIMITS_H_

#include <string_view>

#include "assay/v1/problem.pb.h"
#include "server/status/status.h"

namespace assay {

// The macro by which contestants' programs tell a judge from their own machine.
inline constexpr std::string_view kOnlineJudge = "ONLINE_JUDGE";

// Gives every problem kOnlineJudge. A "boj-" problem also gets the macro BOJ, and that judge's
// allowances unless it has its own: four by name, and the rest as the languages' defaults.
void AddJudgeRules(v1::Problem& problem);

// Refuses limits, allowances and macros that no program could be run with.
absl::Status CheckLimits(const v1::Problem& problem);

// Refuses named files, answers in place of programs, and an interactor, where they do not go
// together.
absl::Status CheckInputAndOutput(const v1::Problem& problem);

// Replaces each of `limits` that is set in `overrides`.
void OverrideLimits(const v1::Limits& overrides, v1::Limits& limits);

// CheckLimits for a request's overrides, as the caller's fault.
absl::Status CheckOverrides(const v1::Limits& overrides);

// The limit on output where none is stated and several outputs are right, one of which may be far
// longer than the jury's. Otherwise 0.
int64_t RoomForOtherOutputs(const v1::Problem& problem, const v1::Comparison& rules);

// `limits` with an allowance, and the default for output.
v1::Limits WithAllowance(v1::Limits limits, const v1::Allowance& allowance);

}  // namespace assay

#endif  // SERVER_TASK_LIMITS_H_
