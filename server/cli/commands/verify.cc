#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "assay/v1/problem_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/print_verification.h"
#include "server/cli/session.h"
#include "server/cli/solutions_option.h"
#include "server/cli/status_area.h"
#include "server/status/status.h"

namespace assay {
namespace {

class VerifyProblem final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("verify", "Check a problem's data and its labelled solutions");
    AddProblemArgument(command, problem_);
    solutions_.Declare(command);
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::VerifyProblemRequest request;
    ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(problem_));
    ASSIGN_OR_RETURN(*request.mutable_solutions(), solutions_.ReadLabelled());
    ASSIGN_OR_RETURN(const v1::Verification report, Watch(session, request));
    session.json() ? PrintJson(report) : PrintVerification(report);
    return report.outcome() == v1::Verification::OUTCOME_PASSED ? Exit::kDone : Exit::kNotAccepted;
  }

 private:
  static absl::StatusOr<v1::Verification> Watch(Session& session,
                                                const v1::VerifyProblemRequest& request) {
    StatusArea area;
    return session.Watch<v1::Verification>(request, [&](const v1::Verification& report) {
      area.Show(absl::StrCat(report.checks_size(), " checks and ", report.solutions_size(),
                             " solutions done\n"));
    });
  }

  std::string problem_;
  SolutionsOption solutions_;
};

}  // namespace

std::unique_ptr<Command> VerifyCommand() { return std::make_unique<VerifyProblem>(); }

}  // namespace assay
