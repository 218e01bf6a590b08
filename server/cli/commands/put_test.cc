#include <cstdint>
#include <memory>
#include <string>

#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/definition_argument.h"
#include "server/cli/files.h"
#include "server/cli/print.h"
#include "server/cli/print_problem.h"

namespace assay {
namespace {

class PutTest final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("put-test", "Add or replace a test, with its answer");
    AddProblemArgument(command, problem_);
    command.add_option("NAME", *request_.mutable_test()->mutable_name(), "The test's name")
        ->required();
    command.add_option("INPUT", input_, "The input file")->required();
    command.add_option("ANSWER", answer_, "The answer file")->required();
    command.add_flag_callback(
        "--sample", [this] { request_.mutable_test()->set_sample(true); },
        "Contestants may see it");
    command
        .add_option("--group", *request_.mutable_test()->mutable_group(),
                    "Needed where there are points")
        ->type_name("NAME");
    AddRevisionOption(command, *request_.mutable_problem_revision());
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    RETURN_IF_ERROR(CheckStdinUsedOnce(input_, answer_));
    ASSIGN_OR_RETURN(*request_.mutable_problem(), session.ProblemId(problem_));
    int64_t room = 2 * kLargestInlineFile;
    RETURN_IF_ERROR(AttachTest(session, input_, answer_, room, *request_.mutable_test()));
    ASSIGN_OR_RETURN(const auto problem, session.Call<v1::Problem>(request_));
    session.json() ? PrintJson(problem) : PrintRevision(problem);
    return Exit::kDone;
  }

 private:
  v1::PutTestRequest request_;
  std::string problem_;
  std::string input_;
  std::string answer_;
};

}  // namespace

std::unique_ptr<Command> PutTestCommand() { return std::make_unique<PutTest>(); }

}  // namespace assay
