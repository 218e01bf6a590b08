#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/cli/command.h"
#include "server/cli/files.h"
#include "server/cli/print.h"
#include "server/cli/print_submission.h"
#include "server/cli/session.h"
#include "server/status/status.h"
namespace assay {
namespace {

void PrintHack(const v1::HackResponse& hack) {
  const v1::TestResult& result = hack.result();
  if (hack.broken()) PrintOutputs(hack.answer(), hack.output(), result.transcript());
  Print(absl::StrCat(
      hack.broken() ? "broken: " : "not broken: ", FormatVerdict(result.verdict(), result.reason()),
      "\n", FormatUsage(result.execution()), "\n"));
}

class HackSubmission final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("hack", "See whether an input breaks a stored program");
    command.add_option("NAME", name_, "Such as submissions/7")->required();
    command.add_option("INPUT", input_, "The input file; stdin by default");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::HackRequest request;
    request.set_submission(SubmissionArgument(name_));
    ASSIGN_OR_RETURN(*request.mutable_input(), ReadArgument(input_));
    ASSIGN_OR_RETURN(const auto hack, session.Call<v1::HackResponse>(request));
    session.json() ? PrintJson(hack) : PrintHack(hack);
    return hack.broken() ? Exit::kNotAccepted : Exit::kDone;
  }

 private:
  std::string name_;
  std::string input_ = "-";
};

}  // namespace

std::unique_ptr<Command> HackCommand() { return std::make_unique<HackSubmission>(); }

}  // namespace assay
