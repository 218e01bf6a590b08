#include "server/judging/check.h"

#include <chrono>
#include <memory>
#include <optional>

#include "absl/time/time.h"
#include "server/compare/compare.h"
#include "server/compare/parse_rules.h"
#include "server/status/status.h"

namespace assay {

absl::StatusOr<CheckResult> CompareContents(const Content& answer, const Content& output,
                                            const v1::Comparison& comparison) {
  const auto start = std::chrono::steady_clock::now();
  ASSIGN_OR_RETURN(const Rules rules, ParseRules(comparison));
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> answer_source, answer.Open());
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> output_source, output.Open());
  ASSIGN_OR_RETURN(std::optional<Mismatch> mismatch,
                   Compare(*answer_source, *output_source, rules));
  const absl::Duration time = absl::FromChrono(std::chrono::steady_clock::now() - start);
  if (!mismatch) return CheckResult{.verdict = v1::VERDICT_ACCEPTED, .check_time = time};
  return CheckResult{.verdict = v1::VERDICT_WRONG_ANSWER,
                     .reason = std::move(mismatch->reason),
                     .difference = std::move(mismatch->difference),
                     .check_time = time};
}

const v1::Comparison& ComparisonFor(const v1::Problem& problem, const Case& test) {
  if (test.settings->comparison) return *test.settings->comparison;
  return problem.comparison();
}

Results<CheckResult> CheckOutputs(const Task& task, std::span<const OutputToCheck> outputs,
                                  const StopToken& stop) {
  if (task.description.has_checker()) return task.jury->Check(outputs, stop);
  Results<CheckResult> results;
  results.reserve(outputs.size());
  for (const auto& [test, output] : outputs) {
    results.push_back(
        BlameProblem("cannot compare",
                     CompareContents(test.answer, output, ComparisonFor(task.description, test))));
  }
  return results;
}

absl::StatusOr<CheckResult> CheckOutput(const Task& task, const OutputToCheck& output,
                                        const StopToken& stop) {
  return std::move(CheckOutputs(task, {&output, 1}, stop).front());
}

}  // namespace assay
