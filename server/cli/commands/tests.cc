#include <memory>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/files.h"
#include "server/cli/print.h"
#include "server/task/id.h"

namespace assay {
namespace {

// A name that could leave the folder, or be taken for another, gives way to the test's position.
Path FileStemOf(const std::string& name, int position) {
  const bool is_plain = CheckTestName(name).ok() && !absl::StrContains(name, "/.") &&
                        !absl::StrContains(name, "//") && !name.ends_with('/');
  return is_plain ? name : absl::StrCat("_", position);
}

class Tests final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("tests", "List a problem's tests, or write them out");
    AddProblemArgument(command, problem_);
    RefuseEmpty(command.add_option("--out", folder_,
                                   "Write NAME.in and NAME.ans into this new or empty folder"))
        ->type_name("DIR");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    RETURN_IF_ERROR(RequireEmptyFolder(folder_));
    v1::ListTestsRequest request;
    request.set_include_sizes(true);
    ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(problem_));
    ASSIGN_OR_RETURN(const auto all, session.CallForAllPages<v1::ListTestsResponse>(request));
    Table table({"TEST", "SAMPLE", "GROUP", ">INPUT", ">ANSWER", "NOTE"});
    for (int position = 0; const v1::ListTestsResponse::Test& test : all.tests()) {
      table.Add({test.name(), test.sample() ? "yes" : "",
                 test.group() + absl::StrJoin(test.subtasks(), " "),
                 test.has_input_bytes() ? FormatFileSize(test.input_bytes()) : "",
                 test.has_answer_bytes() ? FormatFileSize(test.answer_bytes()) : "",
                 test.error().message()});
      const Path stem = folder_ / FileStemOf(test.name(), ++position);
      if (!folder_.empty() && !test.has_error())
        RETURN_IF_ERROR(Write(session, request.problem(), test.name(), stem));
    }
    session.json() ? PrintJson(all) : Print(table.ToString());
    return Exit::kDone;
  }

 private:
  static absl::Status Write(Session& session, const std::string& problem, const std::string& name,
                            const Path& stem) {
    v1::GetTestRequest request;
    request.set_problem(problem);
    request.set_test(name);
    ASSIGN_OR_RETURN(const auto test, session.Call<v1::TestDefinition>(request));
    RETURN_IF_ERROR(MakeFolder(stem.parent_path()));
    RETURN_IF_ERROR(WriteFile(stem.native() + ".in", test.input()));
    for (const auto& [file, bytes] : test.files()) {
      const Path path = (Path(stem.native() + ".files") / file).lexically_normal();
      if (!IsWithin(path, stem.lexically_normal().native() + ".files"))
        return absl::InternalError(Quote(file) + " leaves its folder");
      RETURN_IF_ERROR(MakeFolder(path.parent_path()));
      RETURN_IF_ERROR(WriteFile(path, bytes));
    }
    return WriteFile(stem.native() + ".ans", test.answer());
  }

  std::string problem_;
  Path folder_;
};

}  // namespace

std::unique_ptr<Command> TestsCommand() { return std::make_unique<Tests>(); }

}  // namespace assay
