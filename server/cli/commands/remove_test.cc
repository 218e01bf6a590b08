#include <memory>
#include <string>

#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/print_problem.h"

namespace assay {
namespace {

class RemoveTest final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("remove-test", "Remove one of a problem's tests");
    AddProblemArgument(command, problem_);
    command.add_option("NAME", *request_.mutable_test(), "As assay tests lists it")->required();
    AddRevisionOption(command, *request_.mutable_problem_revision());
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(*request_.mutable_problem(), session.ProblemId(problem_));
    ASSIGN_OR_RETURN(const auto problem, session.Call<v1::Problem>(request_));
    session.json() ? PrintJson(problem) : PrintRevision(problem);
    return Exit::kDone;
  }

 private:
  v1::RemoveTestRequest request_;
  std::string problem_;
};

}  // namespace

std::unique_ptr<Command> RemoveTestCommand() { return std::make_unique<RemoveTest>(); }

}  // namespace assay
