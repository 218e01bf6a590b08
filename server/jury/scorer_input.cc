#include "server/jury/scorer_input.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "server/wire/time.h"

namespace assay {

namespace {

std::string Escaped(std::string_view field) {
  return absl::StrReplaceAll(field, {{"\\", "\\\\"}, {";", "\\;"}, {"\n", "\\n"}, {"\r", ""}});
}

std::string_view ScorerVerdict(const v1::TestResult& result) {
  if (Passes(result.verdict())) return "OK";
  switch (result.verdict()) {
    case v1::VERDICT_UNSPECIFIED:
      return "SKIPPED";
    case v1::VERDICT_TIME_LIMIT_EXCEEDED:
      return result.execution().wall_clock_exceeded() ? "IDLENESS_LIMIT_EXCEEDED"
                                                      : "TIME_LIMIT_EXCEEDED";
    case v1::VERDICT_MEMORY_LIMIT_EXCEEDED:
      return "MEMORY_LIMIT_EXCEEDED";
    case v1::VERDICT_RUNTIME_ERROR:
      return "RUNTIME_ERROR";
    default:
      return "WRONG_ANSWER";
  }
}

}  // namespace

std::string ScorerInput(std::span<const ScoredTest> tests) {
  std::string lines;
  for (const auto& [test, result] : tests) {
    const TestSettings& settings = test->settings;
    for (const std::string& field : settings.place) absl::StrAppend(&lines, Escaped(field), ";");
    const double worth = Passes(result.verdict()) ? settings.full_score.value_or(0) : 0;
    const v1::Execution& run = result.execution();
    absl::StrAppendFormat(&lines, "%s;%.3f;%d;%d;;;;%d;%s\n", ScorerVerdict(result),
                          result.has_score() ? result.score() / settings.score_factor : worth,
                          absl::ToInt64Milliseconds(FromProto(run.scaled_cpu_time())),
                          run.peak_memory_bytes(), run.exit_code(), Escaped(result.reason()));
  }
  return lines;
}

}  // namespace assay
