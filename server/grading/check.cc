#include "server/grading/check.h"

#include <chrono>
#include <memory>
#include <optional>

#include "absl/time/time.h"
#include "server/compare/compare.h"
#include "server/compare/parse_rules.h"
#include "server/status/status.h"

namespace assay {

absl::StatusOr<Ruling> CompareContents(const Content& answer, const Content& output,
                                       const v1::Comparison& comparison) {
  const auto start = std::chrono::steady_clock::now();
  ASSIGN_OR_RETURN(const Rules rules, ParseRules(comparison));
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> answer_source, answer.Open());
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> output_source, output.Open());
  ASSIGN_OR_RETURN(std::optional<Mismatch> mismatch,
                   Compare(*answer_source, *output_source, rules));
  const absl::Duration time = absl::FromChrono(std::chrono::steady_clock::now() - start);
  if (!mismatch) return Ruling{.verdict = v1::VERDICT_ACCEPTED, .check_time = time};
  return Ruling{.verdict = v1::VERDICT_WRONG_ANSWER,
                .reason = std::move(mismatch->reason),
                .difference = std::move(mismatch->difference),
                .check_time = time};
}

const v1::Comparison& ComparisonFor(const v1::Problem& problem, const Case& test) {
  if (test.settings != nullptr && test.settings->comparison) return *test.settings->comparison;
  return problem.comparison();
}

Results<Ruling> CheckAttempts(Problem& problem, std::span<const Attempt> attempts,
                              const StopToken& stop) {
  if (problem.description().has_checker()) return problem.RunChecker(attempts, stop);
  Results<Ruling> rulings;
  rulings.reserve(attempts.size());
  for (const auto& [test, output] : attempts) {
    rulings.push_back(JudgeFailure(
        "cannot compare",
        CompareContents(test.answer, output, ComparisonFor(problem.description(), test))));
  }
  return rulings;
}

absl::StatusOr<Ruling> CheckAttempt(Problem& problem, const Attempt& attempt,
                                    const StopToken& stop) {
  return std::move(CheckAttempts(problem, {&attempt, 1}, stop).front());
}

}  // namespace assay
