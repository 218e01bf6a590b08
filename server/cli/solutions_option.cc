#include "server/cli/solutions_option.h"

#include <ranges>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/cli/command.h"
#include "server/cli/parse_verdict.h"
#include "server/cli/program_argument.h"
#include "server/task/solution.h"
#include "server/text/decode.h"

namespace assay {

namespace {

bool IsShown(const Path& path) { return !path.filename().native().starts_with('.'); }

absl::Status ReadLabel(const Path& folder, v1::VerifyProblemRequest::Solution& solution) {
  const std::string name = folder.filename();
  const absl::StatusOr<v1::Verdict> expected = ParseVerdict(name);
  if (!expected.ok() && !ExpectationOfLabel(name)) {
    return absl::InvalidArgumentError(
        absl::StrCat(folder.native(), ": ", expected.status().message(),
                     ", or Kattis's rejected, run_time_error or brute_force"));
  }
  expected.ok() ? solution.set_expected(*expected) : solution.set_label(name);
  return absl::OkStatus();
}

}  // namespace

void SolutionsOption::Declare(CLI::App& command) {
  RefuseEmpty(
      command.add_option("--solutions", folder_,
                         "More solutions, in folders such as DIR/accepted and DIR/wrong_answer"))
      ->type_name("DIR");
}

absl::StatusOr<SolutionsOption::Solutions> SolutionsOption::Read(bool needs_labels) const {
  Solutions solutions;
  if (folder_.empty()) return solutions;
  if (!needs_labels && IsFile(folder_)) {
    ASSIGN_OR_RETURN(*solutions.Add()->mutable_program(), ReadProgram(folder_));
    return solutions;
  }
  if (!IsFolder(folder_)) return absl::InvalidArgumentError(folder_.native() + " is not a folder");
  ASSIGN_OR_RETURN(const std::vector<Path> entries, ListFolder(folder_));
  for (const Path& entry : entries | std::views::filter(IsShown)) {
    v1::VerifyProblemRequest::Solution labelled;
    std::vector<Path> files;
    if (IsFolder(entry)) {
      const absl::Status label = ReadLabel(entry, labelled);
      if (needs_labels) RETURN_IF_ERROR(label);
      ASSIGN_OR_RETURN(files, ListFolder(entry));
    } else if (!needs_labels) {
      files = {entry};
    }
    for (const Path& file : files | std::views::filter(IsShown)) {
      v1::Program& program = *(*solutions.Add() = labelled).mutable_program();
      ASSIGN_OR_RETURN(program, ReadProgram(file));
      if (!needs_labels)
        program.set_file_name(ToValidUtf8(file.lexically_relative(folder_).native()));
    }
  }
  if (!solutions.empty()) return solutions;
  return absl::InvalidArgumentError(folder_.native() + " has no solutions, such as accepted/a.cpp");
}

}  // namespace assay
