#include <string>

#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/files.h"
#include "server/cli/print.h"

namespace assay {
namespace {

class Solve final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("solve", "Print the reference answer");
    AddProblemArgument(command, problem_);
    CLI::Option* input = command.add_option("INPUT", input_, "A file; stdin by default");
    command.add_option("--test", test_, "Solve one of the problem's tests instead")
        ->type_name("NAME")
        ->excludes(input);
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::SolveRequest request;
    ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(problem_));
    if (test_.empty()) {
      ASSIGN_OR_RETURN(*request.mutable_input(), ReadArgument(input_));
    } else {
      request.set_test(test_);
    }
    ASSIGN_OR_RETURN(const auto response, session.Call<v1::SolveResponse>(request));
    session.json() ? PrintJson(response) : Print(response.answer());
    return Exit::kDone;
  }

 private:
  std::string problem_;
  std::string input_ = "-";
  std::string test_;
};

}  // namespace

std::unique_ptr<Command> SolveCommand() { return std::make_unique<Solve>(); }

}  // namespace assay
