#include "server/jury/check_results.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/languages/program.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr int kKattisRejected = 43;

enum TestlibExit { kOk = 0, kWrong = 1, kBadFormat = 2, kDirt = 4, kEarlyEnd = 8 };

absl::Status MissingResult() { return absl::UnknownError("it gave no result"); }

std::string OneLine(std::string_view text) { return Printable(absl::StripAsciiWhitespace(text)); }

absl::StatusOr<double> ParseScore(std::string_view text) {
  if (double score = 0; absl::SimpleAtod(text, &score) && std::isfinite(score)) return score;
  return ProblemError(Quote(text) + " is not a score");
}

bool Reaches(double score, double goal) { return score >= goal * (1 - 1e-9); }

absl::Status ReadKattisScore(const Files& feedback, const TestSettings& settings,
                             CheckResult& result) {
  if (settings.points == TestSettings::Points::kIgnored) return absl::OkStatus();
  const auto score = feedback.find("score.txt");
  const auto multiplier = feedback.find("score_multiplier.txt");
  if (multiplier != feedback.end()) {
    if (score != feedback.end() || !settings.full_score) {
      return ProblemError("score_multiplier.txt needs a maximum score, and no score.txt");
    }
    ASSIGN_OR_RETURN(const double factor, ParseScore(multiplier->second));
    result.score = factor * *settings.full_score;
  } else if (score != feedback.end()) {
    ASSIGN_OR_RETURN(result.score, ParseScore(score->second));
  } else if (settings.points == TestSettings::Points::kRequired) {
    return ProblemError("it wrote no score.txt");
  }
  if (!result.score || !settings.full_score) return absl::OkStatus();
  if (*result.score < 0 || !Reaches(*settings.full_score, *result.score)) {
    return ProblemError(absl::StrCat("it gave the score ", *result.score, ", expected 0 to ",
                                     *settings.full_score));
  }
  if (!Reaches(*result.score, *settings.full_score))
    result.verdict = v1::VERDICT_PARTIALLY_ACCEPTED;
  return absl::OkStatus();
}

bool HasCrashReport(std::string_view errors) {
  return absl::StrContains(errors, "Traceback (most recent call last):\n") ||
         absl::StrContains(errors, "Exception in thread \"") ||
         absl::StrContains(errors, "\nNode.js v");
}

void RecordTestlibPoints(double given, const TestSettings& settings, bool are_percent,
                         CheckResult& result) {
  const std::optional<double> best = are_percent ? 100 : settings.full_score;
  if (given > 0) result.verdict = v1::VERDICT_PARTIALLY_ACCEPTED;
  if (given > 0 && best && Reaches(given, *best)) result.verdict = v1::VERDICT_ACCEPTED;
  result.score = given;
  if (!settings.full_score) return;
  const double worth = *settings.full_score * settings.score_factor;
  result.score = worth == 0 ? 0 : std::clamp(given, 0.0, *best) * worth / *best;
}

// testlib writes "points 2.5 ..." for quitp, and "partially correct (3) ..." for _pc.
std::optional<std::string_view> TestlibPoints(const RunResult& run) {
  const std::string_view errors = run.errors;
  const std::string_view mark =
      run.exit_code() == kTestlibPoints && !errors.starts_with("partially") ? "points "
                                                                            : "partially correct (";
  const size_t at = mark == "points " ? errors.find(mark) : errors.rfind(mark, 0);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = errors.substr(at + mark.size());
  return rest.substr(0, rest.find_first_of(" \n)"));
}

}  // namespace

bool IsMissingResult(const absl::Status& status) { return status == MissingResult(); }

absl::StatusOr<CheckResult> ReadKattisResult(const RunResult& run, const Case& test) {
  const bool accepted = run.exit_code() == kKattisAccepted;
  if (run.exceeded != Limit::kNone || (!accepted && run.exit_code() != kKattisRejected)) {
    return MissingResult();
  }
  CheckResult result = {.verdict = accepted ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER,
                        .check_time = run.cpu_time};
  Files feedback = run.work_files;
  if (!accepted) result.reason = OneLine(run.errors);
  for (const char* name : {"teammessage.txt", "judgemessage.txt"}) {
    if (feedback.contains(name) && !feedback[name].empty()) result.reason = OneLine(feedback[name]);
  }
  if (auto next = feedback.extract("nextpass.in")) {
    if (!accepted) return ProblemError("it rejected the output, and wrote nextpass.in");
    Case again = test;
    again.input = Content::Own(std::move(next.mapped()));
    again.checker_files = std::make_shared<Files>(std::move(feedback));
    result.next_pass = std::make_shared<Case>(std::move(again));
  } else if (accepted) {
    RETURN_IF_ERROR(ReadKattisScore(feedback, *test.settings, result));
  }
  return result;
}

absl::StatusOr<CheckResult> ReadTestlibResult(const RunResult& run, const TestSettings& settings,
                                              bool points_are_percent) {
  const int code = run.exit_code();
  // A checker that throws in Python, Java or Node.js exits as if the answer were wrong.
  const bool crashed = code == kWrong && HasCrashReport(run.errors);
  if (run.exceeded != Limit::kNone || code < 0 || crashed) return MissingResult();

  CheckResult result = {.verdict = v1::VERDICT_WRONG_ANSWER,
                        .reason = OneLine(absl::StripPrefix(run.errors, "wrong answer ")),
                        .check_time = run.cpu_time};
  if (const std::optional<std::string_view> points = TestlibPoints(run)) {
    ASSIGN_OR_RETURN(const double given, ParseScore(*points));
    RecordTestlibPoints(given, settings, points_are_percent, result);
    return result;
  }
  if (code == kOk) return CheckResult{.verdict = v1::VERDICT_ACCEPTED, .check_time = run.cpu_time};
  if (code == kWrong || code == kBadFormat || code == kDirt || code == kEarlyEnd) return result;
  return MissingResult();
}

}  // namespace assay
