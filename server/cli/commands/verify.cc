#include <string>

#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/text/escape.h"

namespace assay {
namespace {

std::string Words(v1::Verification::Outcome outcome) {
  return EnumWords(v1::Verification::Outcome_Name(outcome));
}

void PrintReport(const v1::Verification& report) {
  Table checks({"CHECK", "OUTCOME", "DETAIL"});
  for (const auto& check : report.checks()) {
    checks.Add({check.name(), Words(check.outcome()), check.detail()});
  }
  Print(checks.ToString());
  Print(Printable(absl::StrCat(report.problem(), ", revision ", report.problem_revision(), ": ",
                               Words(report.outcome()))) +
        "\n");
}

class Verify final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("verify", "Check that a problem agrees with itself");
    AddProblemArgument(command, problem_);
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::VerifyProblemRequest request;
    ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(problem_));
    ASSIGN_OR_RETURN(const Client* client, session.Connect());
    ASSIGN_OR_RETURN(const auto report,
                     client->Watch<v1::Verification>(request, [](const v1::Verification&) {}));
    session.json() ? PrintJson(report) : PrintReport(report);
    return report.outcome() == v1::Verification::OUTCOME_PASSED ? Exit::kDone : Exit::kNotAccepted;
  }

 private:
  std::string problem_;
};

}  // namespace

std::unique_ptr<Command> VerifyCommand() { return std::make_unique<Verify>(); }

}  // namespace assay
