#include <string>

#include "assay/v1/grader_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/comparison_options.h"
#include "server/cli/files.h"
#include "server/cli/print.h"
#include "server/cli/print_submission.h"

namespace assay {
namespace {

class GradeOutput final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("grade", "Grade an output and record it");
    AddProblemArgument(command, problem_);
    command.add_option("INPUT", first_, "The input file, or - for stdin; leave out with --test");
    command.add_option("OUTPUT", second_, "The contestant's output, or - for stdin");
    command.add_option("--test", test_, "Grade against one of the problem's tests")
        ->type_name("NAME");
    AddLabelOptions(command, request_);
    AddComparisonOptions(command, [this] { return request_.mutable_comparison(); });
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    if (first_.empty() || second_.empty() == test_.empty()) {
      return absl::InvalidArgumentError(
          "grade takes PROBLEM INPUT OUTPUT, or PROBLEM --test NAME OUTPUT");
    }
    RETURN_IF_ERROR(CheckStdinUsedOnce(first_, second_));
    ASSIGN_OR_RETURN(*request_.mutable_problem(), session.ProblemId(problem_));
    if (test_.empty()) {
      ASSIGN_OR_RETURN(*request_.mutable_input(), ReadArgument(first_));
    } else {
      request_.set_test(test_);
    }
    RETURN_IF_ERROR(AttachOutput(session, test_.empty() ? second_ : first_, request_));
    ASSIGN_OR_RETURN(const auto submission, session.Call<v1::Submission>(request_));
    session.json() ? PrintJson(submission) : PrintSubmission(submission);
    return ExitFor(submission.verdict());
  }

 private:
  v1::GradeOutputRequest request_;
  std::string problem_;
  std::string first_;
  std::string second_;
  std::string test_;
};

}  // namespace

std::unique_ptr<Command> GradeCommand() { return std::make_unique<GradeOutput>(); }

}  // namespace assay
