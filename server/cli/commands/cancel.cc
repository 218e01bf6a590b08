#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/print_submission.h"
#include "server/cli/session.h"
#include "server/status/status.h"
namespace assay {
namespace {

class Cancel final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("cancel", "End a submission that is queued or running");
    command.add_option("NAME", name_, "Such as submissions/7")->required();
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::CancelSubmissionRequest request;
    request.set_name(SubmissionArgument(name_));
    ASSIGN_OR_RETURN(const auto submission, session.Call<v1::Submission>(request));
    session.json() ? PrintJson(submission) : PrintSubmission(submission);
    return Exit::kDone;
  }

 private:
  std::string name_;
};

}  // namespace

std::unique_ptr<Command> CancelCommand() { return std::make_unique<Cancel>(); }

}  // namespace assay
