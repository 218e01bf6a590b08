#include <memory>
#include <optional>
#include <string>

#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/comparison_options.h"
#include "server/cli/definition_argument.h"
#include "server/cli/print.h"
#include "server/cli/print_problem.h"
#include "server/task/limits.h"

namespace assay {
namespace {

class PutProblem final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("put-problem", "Store a definition under an id");
    command.add_option("ID", *request_.mutable_problem(), "The problem's id")->required();
    command
        .add_option("DEFINITION", definition_, "A folder or zip of tests, or a definition in JSON")
        ->required();
    RefuseEmpty(command.add_option("--revision", *request_.mutable_problem_revision(),
                                   "The one to replace, or * for any"))
        ->type_name("REVISION");
    command.add_flag_callback(
        "--hide", [this] { request_.set_hidden(true); }, "Keep it from the role submit");
    AddLimitsOptions(command, [this] { return &limits_; });
    AddComparisonOptions(command,
                         [this] { return comparison_ ? &*comparison_ : &comparison_.emplace(); });
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::ProblemDefinition& definition = *request_.mutable_definition();
    ASSIGN_OR_RETURN(definition, ReadDefinitionArgument(session, definition_));
    OverrideLimits(limits_, *definition.mutable_limits());
    if (comparison_ && definition.has_checker())
      return absl::InvalidArgumentError("the definition has a checker, so it takes no comparison");
    if (comparison_) *definition.mutable_comparison() = *comparison_;
    ASSIGN_OR_RETURN(const auto problem, session.Call<v1::Problem>(request_));
    session.json() ? PrintJson(problem) : PrintRevision(problem);
    return Exit::kDone;
  }

 private:
  v1::PutProblemRequest request_;
  std::string definition_;
  v1::Limits limits_;
  std::optional<v1::Comparison> comparison_;
};

}  // namespace

std::unique_ptr<Command> PutProblemCommand() { return std::make_unique<PutProblem>(); }

}  // namespace assay
