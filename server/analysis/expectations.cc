#include "server/analysis/expectations.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/text/escape.h"
#include "server/wire/enum_words.h"
namespace assay {
namespace {

std::string Words(v1::Verdict verdict) { return EnumWords(v1::Verdict_Name(verdict)); }

std::string AnyOf(const Verdicts& verdicts) {
  return absl::StrJoin(verdicts, " or ",
                       [](std::string* text, v1::Verdict verdict) { *text += Words(verdict); });
}

std::string MismatchInTests(const Expectation& expected, std::span<const v1::TestResult> tests) {
  std::vector<int> all(tests.size());
  std::iota(all.begin(), all.end(), 0);
  bool has_required = expected.required.empty();
  bool has_message = expected.message.empty();
  for (const int index : expected.tests.value_or(all)) {
    const v1::TestResult& test = tests[index];
    if (test.verdict() == v1::VERDICT_UNSPECIFIED) continue;
    if (!expected.permitted.empty() && !expected.permitted.contains(test.verdict())) {
      return absl::StrCat(Words(test.verdict()), " on ", test.name(),
                          test.reason().empty() ? "" : ": ", test.reason());
    }
    has_required |= expected.required.contains(test.verdict());
    has_message |= absl::StrContains(test.reason(), expected.message);
  }
  const std::string none = expected.scope.empty() ? "no test" : "no test of " + expected.scope;
  if (!has_required) return absl::StrCat(none, " gave ", AnyOf(expected.required));
  return has_message ? "" : absl::StrCat(none, " gave the message ", Quote(expected.message));
}

std::string MismatchInScore(const Expectation& expected, const v1::Submission& judged) {
  if (!expected.score) return "";
  double score = judged.score();
  if (!expected.scope.empty()) {
    const auto& groups = judged.program().groups();
    const auto group = std::ranges::find(groups, expected.scope, &v1::GroupResult::name);
    score = group == groups.end() ? 0 : group->score();
  }
  constexpr double kSlack = 1e-6;
  const auto [lowest, highest] = *expected.score;
  if (score >= lowest - kSlack && score <= highest + kSlack) return "";
  return absl::StrCat("it scored ", score, expected.scope.empty() ? "" : " in ", expected.scope,
                      ", not ", lowest, lowest == highest ? "" : absl::StrCat(" to ", highest));
}

}  // namespace

std::string FindMismatch(const Expectation& expected, const v1::Submission& judged,
                         std::span<const v1::TestResult> tests) {
  const std::string reason = judged.reason().empty() ? "" : ": " + judged.reason();
  if (!expected.overall.contains(judged.verdict())) {
    if (judged.verdict() == v1::VERDICT_COMPILE_ERROR) return "it does not compile" + reason;
    if (!expected.overall.empty()) return Words(judged.verdict()) + reason;
  }
  const std::string mismatch = MismatchInTests(expected, tests);
  return mismatch.empty() ? MismatchInScore(expected, judged) : mismatch;
}

}  // namespace assay
