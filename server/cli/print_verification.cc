#include "server/cli/print_verification.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "server/cli/print.h"
#include "server/cli/print_scaling.h"
#include "server/os/file.h"
#include "server/text/escape.h"
#include "server/wire/time.h"
namespace assay {
namespace {

using Row = v1::Verification::Solution;

constexpr size_t kMatrixWidth = 40;
// By verdict.
constexpr std::string_view kLetters = "-.WTMORCP";

std::string Words(v1::Verification::Outcome outcome) {
  return EnumWords(v1::Verification::Outcome_Name(outcome));
}

// A letter for each test, or with many tests, for the first that fell short in each stretch.
std::string Letters(const Row& row) {
  const size_t count = row.test_verdicts_size();
  std::string letters(std::min(count, kMatrixWidth), kLetters[v1::VERDICT_UNSPECIFIED]);
  for (size_t i = 0; i < count; ++i) {
    const size_t verdict = row.test_verdicts(static_cast<int>(i));
    char& letter = letters[i * letters.size() / count];
    const bool is_news =
        verdict != v1::VERDICT_UNSPECIFIED && kLetters.find(letter) <= v1::VERDICT_ACCEPTED;
    if (is_news && verdict < kLetters.size()) letter = kLetters[verdict];
  }
  return letters;
}

// A letter for each group, if any solution has several.
void PrintGroups(const v1::Verification& report) {
  const auto& groups =
      std::ranges::max_element(report.solutions(), {}, &Row::groups_size)->groups();
  if (groups.size() < 2) return;
  Table table({"SOLUTION", "GROUPS"});
  for (const Row& row : report.solutions()) {
    std::string letters;
    for (const v1::GroupResult& group : row.groups()) {
      letters += std::cmp_less(static_cast<int>(group.verdict()), kLetters.size())
                     ? kLetters[group.verdict()]
                     : '?';
    }
    table.Add({Path(row.name()).filename(), letters});
  }
  const auto add_name = [](std::string* names, const v1::GroupResult& group) {
    *names += group.name();
  };
  Print(absl::StrCat(table.ToString(),
                     Printable("Groups: " + absl::StrJoin(groups, ", ", add_name), 2000), "\n\n"));
}

// How many times slower it could be and still pass.
std::string Headroom(const Row& row) {
  const double factor = absl::FDivDuration(
      FromProto(row.limits().cpu_time()),
      FromProto(row.has_scaled_cpu_time() ? row.scaled_cpu_time() : row.cpu_time()));
  if (factor <= 1) return "none";
  return factor > 999 ? ">999x" : absl::StrFormat("%.*fx", factor < 10 ? 1 : 0, factor);
}

void PrintSolutions(const v1::Verification& report) {
  Table table({"SOLUTION", "EXPECTED", "ACTUAL", "TESTS", ">CPU", ">HEADROOM", "OUTCOME"});
  std::string notes;
  for (const Row& row : report.solutions()) {
    std::string actual =
        row.verdict() == v1::VERDICT_UNSPECIFIED ? "" : FormatVerdict(row.verdict(), "");
    if (row.has_score()) absl::StrAppend(&actual, ", ", row.score());
    const std::string name = Path(row.name()).filename();
    table.Add({name, row.label(), actual, Letters(row),
               row.has_cpu_time() ? FormatCpuTime(row) : "",
               row.has_cpu_time() ? Headroom(row) : "", Words(row.outcome())});
    if (!row.detail().empty())
      notes += Printable(absl::StrCat(row.name(), ": ", row.detail()), 2000) + "\n";
  }
  Print(absl::StrCat(
      "\n", table.ToString(),
      "Tests: . accepted, Partial, Wrong, Time, Memory, Output, Runtime error, - not run\n\n"));
  PrintGroups(report);
  Print(notes);
}

}  // namespace

void PrintVerification(const v1::Verification& report) {
  Table checks({"CHECK", "OUTCOME", "DETAIL"});
  for (const auto& check : report.checks())
    checks.Add({check.name(), Words(check.outcome()), check.detail()});
  Print(checks.ToString());
  if (!report.solutions().empty()) PrintSolutions(report);
  Print(Printable(absl::StrCat(report.problem(), ", revision ", report.problem_revision(), ": ",
                               Words(report.outcome()))) +
        "\n");
}

}  // namespace assay
