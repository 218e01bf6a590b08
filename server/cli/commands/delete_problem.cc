#include <memory>

#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/text/escape.h"

namespace assay {
namespace {

class DeleteProblem final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("delete-problem", "Delete a problem that was put or uploaded");
    command.add_option("ID", *request_.mutable_problem(), "Its records stay")->required();
    AddRevisionOption(command, *request_.mutable_problem_revision());
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const auto deleted, session.Call<v1::DeleteProblemResponse>(request_));
    session.json() ? PrintJson(deleted) : Print("deleted " + Printable(request_.problem()) + "\n");
    return Exit::kDone;
  }

 private:
  v1::DeleteProblemRequest request_;
};

}  // namespace

std::unique_ptr<Command> DeleteProblemCommand() { return std::make_unique<DeleteProblem>(); }

}  // namespace assay
