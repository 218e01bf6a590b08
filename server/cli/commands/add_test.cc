#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/files.h"
#include "server/cli/print.h"
#include "server/cli/session.h"
#include "server/status/status.h"
#include "server/text/escape.h"
namespace assay {
namespace {

class AddTest final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("add-test", "Add an input to a problem's tests");
    AddProblemArgument(command, problem_);
    command.add_option("INPUT", input_, "The input file; stdin by default");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::AddTestRequest request;
    ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(problem_));
    ASSIGN_OR_RETURN(*request.mutable_input(), ReadArgument(input_));
    ASSIGN_OR_RETURN(const auto added, session.Call<v1::AddTestResponse>(request));
    const std::string line = absl::StrCat(request.problem(), " has the test ", added.test(),
                                          " in revision ", added.problem_revision());
    session.json() ? PrintJson(added) : Print(Printable(line) + "\n");
    return Exit::kDone;
  }

 private:
  std::string problem_;
  std::string input_ = "-";
};

}  // namespace

std::unique_ptr<Command> AddTestCommand() { return std::make_unique<AddTest>(); }

}  // namespace assay
