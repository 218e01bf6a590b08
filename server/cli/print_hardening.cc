#include "server/cli/print_hardening.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/cli/print.h"
#include "server/cli/print_submission.h"
#include "server/text/counted.h"
#include "server/text/escape.h"
#include "server/wire/enum_words.h"

namespace assay {

namespace {

using HardenedProgram = v1::Hardening::Program;

// Such as "a, b and 5 more".
template <typename Names>
std::string FirstNames(const Names& names, int shown = 2) {
  shown = std::min<int>(shown, names.size());
  const std::string first = Printable(absl::StrJoin(names.begin(), names.begin() + shown, ", "));
  return shown == names.size() ? first
                               : absl::StrCat(first, " and ", names.size() - shown, " more");
}

void PrintPrograms(const v1::Hardening& report) {
  Table table({"PROGRAM", "OUTCOME"});
  bool has_rows = false;
  for (const HardenedProgram& program : report.programs()) {
    std::string outcome = program.reason();
    if (program.outcome() == HardenedProgram::OUTCOME_CAUGHT) {
      outcome = absl::StrCat("accepted -> ", FormatVerdict(program.verdict(), ""), " on new test ",
                             program.test(), ": ", outcome);
    } else if (program.outcome() == HardenedProgram::OUTCOME_NOT_TRIED) {
      outcome.insert(0, "not tried: ");
    } else if (program.outcome() != HardenedProgram::OUTCOME_PASSES || outcome.empty()) {
      continue;
    }
    table.Add({FirstNames(program.names()), outcome});
    has_rows = true;
  }
  if (has_rows) Print(table.ToString() + "\n");
}

void PrintNewTests(const v1::Hardening& report) {
  constexpr size_t kShownInputBytes = 30;
  constexpr size_t kShownReasonBytes = 70;
  Table table({">NEW TEST", ">SIZE", "INPUT", "WHY"});
  for (int number = 0; const v1::Hardening::Test& test : report.tests()) {
    std::vector<std::string> why;
    const int64_t caught = std::ranges::count(report.programs(), ++number, &HardenedProgram::test);
    if (caught > 0) why.push_back("catches " + Counted(caught, "program"));
    if (!test.mutants().empty()) why.push_back("kills " + FirstNames(test.mutants(), 1));
    if (!test.reason().empty()) why.push_back(test.reason());
    table.Add({absl::StrCat(number), FormatFileSize(std::ssize(test.input())),
               Printable(test.input(), kShownInputBytes),
               Printable(absl::StrJoin(why, "; "), kShownReasonBytes)});
  }
  if (!report.tests().empty()) Print(table.ToString() + "\n");
}

void PrintCounts(const v1::Hardening& report) {
  const auto count = [&](HardenedProgram::Outcome outcome) {
    return std::ranges::count(report.programs(), outcome, &HardenedProgram::outcome);
  };
  const v1::Hardening::Mutants& mutants = report.mutants();
  Print(
      absl::StrCat("inputs:   ", report.input_count(), " tried, from seed ", report.seed(), "\n"));
  Print(absl::StrCat("programs: ", count(HardenedProgram::OUTCOME_CAUGHT), " caught, ",
                     count(HardenedProgram::OUTCOME_PASSES), " passing, ",
                     count(HardenedProgram::OUTCOME_FAILS_ALREADY), " failing already\n"));
  Print(absl::StrCat("mutants:  ", mutants.killed_by_old_tests(),
                     " killed by the problem's tests, ", mutants.killed_by_new_tests(),
                     " by new ones, ", mutants.alive(), " alive\n"));
  for (const std::string& note : report.notes())
    Print(absl::StrCat("note:     ", Printable(note), "\n"));
}

std::string Conclusion(const v1::Hardening& report, std::string_view argument) {
  if (report.suspects_reference()) return "the reference may be wrong, so no test is offered";
  const std::string tests = Counted(report.tests_size(), "test");
  if (!report.new_revision().empty()) {
    return absl::StrCat("added ", tests, " as revision ", Printable(report.new_revision()),
                        "; to judge the submissions again: assay rejudge ", Printable(argument));
  }
  if (!report.tests().empty())
    return absl::StrCat("the problem lacks ", tests,
                        "; --apply adds what it finds, and --out DIR writes it");
  return report.disputes().empty() ? "no missing test was found"
                                   : "no test is offered for the inputs that are in doubt";
}

}  // namespace

std::string FormatProgress(const v1::Hardening& progress) {
  return absl::StrCat(EnumWords(v1::Hardening::Phase_Name(progress.phase())), ": ",
                      Counted(progress.input_count(), "input"), ", ",
                      Counted(progress.mutants().tried(), "mutant"), "\n");
}

void PrintHardening(const v1::Hardening& report, std::string_view argument) {
  PrintNewTests(report);
  PrintPrograms(report);
  for (const v1::Hardening::Dispute& dispute : report.disputes()) {
    Print(absl::StrCat("in doubt: ", Printable(dispute.reason()), " (",
                       FirstNames(dispute.programs(), 3), ")\n"));
    PrintBlock("input", dispute.input());
    PrintOutputs(dispute.answer(), dispute.output(), "");
    Print("\n");
  }
  PrintCounts(report);
  Print(Conclusion(report, argument) + "\n");
}

}  // namespace assay
