#include "server/plugins/replies.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

// A plugin's clock may say anything, and records must stay printable.
absl::Duration Elapsed(const google::protobuf::Duration& reported) {
  return std::clamp(FromProto(reported), absl::ZeroDuration(), absl::Hours(24));
}

absl::Status InvalidInput(std::string_view cause) {
  return absl::InvalidArgumentError("input " + Printable(cause));
}

int64_t InnerLineEnds(std::string_view text) {
  return std::ranges::count(absl::StripSuffix(text, "\n"), '\n');
}

// Keeps the empty lines, but for those at the start.
std::string WithSingleSpaces(std::string_view text) {
  std::string tidy;
  for (const std::string_view line :
       absl::StrSplit(absl::StripSuffix(absl::StripLeadingAsciiWhitespace(text), "\n"), '\n')) {
    absl::StrAppend(
        &tidy,
        absl::StrJoin(absl::StrSplit(line, absl::ByAsciiWhitespace(), absl::SkipEmpty()), " "),
        "\n");
  }
  return tidy;
}

}  // namespace

absl::StatusOr<Case> ReadSolution(std::string input, v1::SolverResponse::Solve::Result& result,
                                  absl::FunctionRef<bool()> may_change_lines) {
  if (result.has_invalid_input()) return InvalidInput(result.invalid_input());
  if (!result.has_answer()) return ProblemError("it gave neither an answer nor an error");
  Case solved = {.answer = Content::Own(std::move(*result.mutable_answer()))};
  if (result.has_solve_time()) solved.reference_time = Elapsed(result.solve_time());
  if (result.has_canonical_input()) {
    solved.had_other_lines = InnerLineEnds(input) != InnerLineEnds(result.canonical_input());
    input = solved.had_other_lines && !may_change_lines()
                ? WithSingleSpaces(input)
                : std::move(*result.mutable_canonical_input());
  }
  solved.input = Content::Own(std::move(input));
  return solved;
}

absl::StatusOr<CheckResult> ReadCheckResult(const v1::SolverResponse::Check::Result& result) {
  using Result = v1::SolverResponse::Check::Result;
  CheckResult check = {.verdict = v1::VERDICT_WRONG_ANSWER,
                       .reason = Printable(result.reason()),
                       .check_time = Elapsed(result.check_time())};
  if (result.outcome() == Result::OUTCOME_WRONG_ANSWER) return check;
  if (result.outcome() != Result::OUTCOME_ACCEPTED) {
    return ProblemError("its checker gave no verdict: " + check.reason);
  }
  check.verdict = v1::VERDICT_ACCEPTED;
  if (!result.has_score()) return check;
  constexpr double kRounding = 1e-9;
  const double score = std::abs(result.score() - 1) <= kRounding ? 1 : result.score();
  if (!(score >= 0 && score <= 1)) {
    return ProblemError(absl::StrCat("it gave the score ", score, ", expected 0 to 1"));
  }
  check.score = score;
  if (score < 1 && check.reason.empty()) check.reason = absl::StrCat("it scored ", score, " of 1");
  if (score < 1) check.verdict = v1::VERDICT_PARTIALLY_ACCEPTED;
  if (score == 0) check.verdict = v1::VERDICT_WRONG_ANSWER;
  return check;
}

absl::StatusOr<InputFacts> ReadInputFacts(const v1::SolverResponse::Inspect& reply) {
  if (!reply.invalid_input().empty()) return InvalidInput(reply.invalid_input());
  const std::set<int> subtasks(reply.subtasks().begin(), reply.subtasks().end());
  InputFacts facts = {.subtasks = {subtasks.begin(), subtasks.end()}};
  for (const auto& bound : reply.bounds()) {
    facts.bounds.push_back({.name = Printable(bound.name(), 100),
                            .is_upper = bound.is_upper(),
                            .value = Printable(bound.value(), 400),
                            .reached = bound.reached()});
  }
  return facts;
}

}  // namespace assay
