#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "assay/v1/comparison.pb.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/print_problem.h"
#include "server/cli/session.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/enum_words.h"

namespace assay {
namespace {

std::string Checking(const v1::Problem& problem) {
  if (problem.interactive()) return "interactor";
  if (problem.has_checker()) return "checker";
  const v1::Comparison& comparison = problem.comparison();
  const bool tolerant = comparison.has_absolute_tolerance() || comparison.has_relative_tolerance();
  const auto mode = std::max(comparison.mode(), v1::Comparison::MODE_TOKENS);
  return EnumWords(v1::Comparison::Mode_Name(mode)) + (tolerant ? ", tolerance" : "");
}

void PrintTable(const google::protobuf::RepeatedPtrField<v1::Problem>& problems) {
  Table table({"ID", "TITLE", ">TIME", ">MEMORY", ">TESTS", "CHECKING", "FORMAT", "REVISION"});
  for (const v1::Problem& problem : problems) {
    table.Add(
        {problem.id(), problem.title(),
         problem.limits().has_cpu_time() ? FormatDuration(problem.limits().cpu_time()) : "derived",
         FormatBytes(problem.limits().memory_bytes()), absl::StrCat(problem.test_count()),
         Checking(problem), problem.format(), problem.revision()});
  }
  Print(table.ToString());
}

void PrintDetails(const v1::Problem& problem) {
  constexpr size_t kShown = 10'000;
  v1::ListProblemsResponse alone;
  *alone.add_problems() = problem;
  PrintTable(alone.problems());
  if (!problem.summary().empty()) Print("\n" + PrintableLines(problem.summary(), kShown) + "\n");
  for (const v1::Sample& sample : problem.samples()) {
    const auto lines = [](std::string_view text) {
      return PrintableLines(absl::StripTrailingAsciiWhitespace(text), kShown) + "\n";
    };
    Print("\nSample input:\n" + lines(sample.input()) + "Answer:\n" + lines(sample.answer()));
  }
  Print("\nTests: " + Printable(absl::StrJoin(problem.tests(), " "), kShown) + "\n");
  PrintSettings(problem);
}

class ListProblems final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("problems", "List the catalog, or show one problem");
    command.add_option("PROBLEM", problem_, "Show its rules, samples and tests");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    if (!problem_.empty()) {
      v1::GetProblemRequest request;
      ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(problem_));
      ASSIGN_OR_RETURN(const auto problem, session.Call<v1::Problem>(request));
      session.json() ? PrintJson(problem) : PrintDetails(problem);
      return Exit::kDone;
    }
    ASSIGN_OR_RETURN(const auto catalog,
                     session.CallForAllPages<v1::ListProblemsResponse>(v1::ListProblemsRequest()));
    session.json() ? PrintJson(catalog) : PrintTable(catalog.problems());
    for (const auto& broken : catalog.broken()) {
      Complain(absl::StrCat("skipped ", broken.id(), ": ", broken.error().message()));
    }
    return Exit::kDone;
  }

 private:
  std::string problem_;
};

}  // namespace

std::unique_ptr<Command> ProblemsCommand() { return std::make_unique<ListProblems>(); }

}  // namespace assay
