#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "assay/v1/grader_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/print_submission.h"
#include "server/cli/record_filter.h"
#include "server/cli/session.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/error.h"
#include "server/wire/time.h"

namespace assay {
namespace {

void PrintTable(const v1::ListSubmissionsResponse& page) {
  Table table({"NAME", "CREATED", "PROBLEM", "CONTESTANT", "LANGUAGE", "VERDICT", "REASON"});
  for (const v1::Submission& record : page.submissions()) {
    table.Add({record.name(),
               absl::FormatTime("%Y-%m-%d %H:%M:%S", FromProto(record.create_time()),
                                absl::LocalTimeZone()),
               record.problem(), record.contestant(), record.program().language(),
               FormatOutcome(record), Printable(record.reason(), 60)});
  }
  Print(table.ToString());
  if (!page.next_page_token().empty()) Remark("for older ones: --page " + page.next_page_token());
}

class Submissions final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("submissions", "List records, or show some");
    CLI::Option* name =
        command.add_option("NAME", names_, "Such as submissions/7; with --json, with its payload");
    command
        .add_flag("--as-contestant", is_for_contestant_,
                  "Only what is safe to show to its contestant")
        ->needs(name);
    command.add_flag("--groups", includes_groups_, "With --json, list the groups' scores too")
        ->excludes(name);
    for (CLI::Option* option : filter_.Declare(command)) option->excludes(name);
    command.add_option("--limit", limit_, "How many, newest first; 100 by default, at most 1000")
        ->type_name("N")
        ->excludes(name)
        ->check(CLI::Range(1, 1000).description(""));
    command.add_option("--page", page_token_, "Go on from an earlier list")
        ->type_name("TOKEN")
        ->excludes(name);
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    RETURN_IF_ERROR(names_.empty() ? List(session) : Show(session));
    return Exit::kDone;
  }

 private:
  absl::Status Show(Session& session) const {
    v1::BatchGetSubmissionsRequest request;
    for (const std::string& name : names_) request.add_names(SubmissionArgument(name));
    request.set_view(is_for_contestant_ ? v1::SUBMISSION_VIEW_CONTESTANT
                                        : v1::SUBMISSION_VIEW_FULL);
    if (names_.size() == 1) {
      ASSIGN_OR_RETURN(const auto submission, session.Get(request.names(0), request.view()));
      session.json() ? PrintJson(submission) : PrintSubmission(submission);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const auto batch, session.Call<v1::BatchGetSubmissionsResponse>(request));
    if (session.json()) PrintJson(batch);
    absl::Status first_error;
    for (const auto& result : batch.results()) {
      if (result.has_error()) first_error.Update(FromProto(result.error()));
      if (result.has_error() || session.json()) continue;
      PrintSubmission(result.submission());
      Print("\n");
    }
    return first_error;
  }

  absl::Status List(Session& session) const {
    ASSIGN_OR_RETURN(v1::ListSubmissionsRequest request, filter_.Request(session));
    request.set_page_size(limit_);
    request.set_include_groups(includes_groups_);
    request.set_page_token(page_token_);
    ASSIGN_OR_RETURN(const auto page, session.Call<v1::ListSubmissionsResponse>(request));
    if (page.submissions().empty()) RETURN_IF_ERROR(session.CheckProblemExists(request.problem()));
    session.json() ? PrintJson(page) : PrintTable(page);
    return absl::OkStatus();
  }

  RecordFilter filter_;
  std::vector<std::string> names_;
  bool is_for_contestant_ = false;
  bool includes_groups_ = false;
  std::string page_token_;
  int limit_ = 0;
};

}  // namespace

std::unique_ptr<Command> SubmissionsCommand() { return std::make_unique<Submissions>(); }

}  // namespace assay
