#include <string>

#include "assay/v1/grader_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/comparison_options.h"
#include "server/cli/files.h"
#include "server/cli/print.h"
#include "server/judging/check.h"

namespace assay {
namespace {

class Compare final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("compare", "Compare an output with an answer");
    command.add_option("ANSWER", answer_, "The right answer, or - for stdin")->required();
    command.add_option("OUTPUT", output_, "The contestant's output, or - for stdin")->required();
    AddComparisonOptions(command, [this] { return request_.mutable_comparison(); });
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    RETURN_IF_ERROR(CheckStdinUsedOnce(answer_, output_));
    ASSIGN_OR_RETURN(const auto result, session.remote() ? OnServer(session) : InPlace());
    session.json() ? PrintJson(result)
                   : Print(FormatVerdict(result.verdict(), result.reason()) + "\n");
    return ExitFor(result.verdict());
  }

 private:
  // Nothing is recorded, so the files need not be copied into a service.
  absl::StatusOr<v1::CompareOutputResponse> InPlace() const {
    ASSIGN_OR_RETURN(const Content answer, FileArgument(answer_));
    ASSIGN_OR_RETURN(const Content output, FileArgument(output_));
    ASSIGN_OR_RETURN(CheckResult result, CompareContents(answer, output, request_.comparison()));
    v1::CompareOutputResponse response;
    RecordCheckResult(std::move(result), response);
    return response;
  }

  absl::StatusOr<v1::CompareOutputResponse> OnServer(Session& session) {
    ASSIGN_OR_RETURN(Attachment answer, Attach(session, answer_));
    request_.set_answer(std::move(answer.bytes));
    if (answer.upload) request_.set_answer_upload(*answer.upload);
    RETURN_IF_ERROR(AttachOutput(session, output_, request_));
    return session.Call<v1::CompareOutputResponse>(request_);
  }

  v1::CompareOutputRequest request_;
  std::string answer_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> CompareCommand() { return std::make_unique<Compare>(); }

}  // namespace assay
