#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/cli/command.h"
#include "server/cli/csv.h"
#include "server/cli/print.h"
#include "server/cli/record_filter.h"
#include "server/status/status.h"
#include "server/wire/error.h"

namespace assay {
namespace {

// Leaves out those that have been deleted since they were listed.
absl::Status PrintInFull(Session& session, const v1::ListSubmissionsResponse& page) {
  v1::BatchGetSubmissionsRequest request;
  request.set_view(v1::SUBMISSION_VIEW_FULL);
  for (const v1::Submission& listed : page.submissions()) request.add_names(listed.name());
  while (!request.names().empty() && std::ferror(stdout) == 0) {
    ASSIGN_OR_RETURN(auto batch, session.Call<v1::BatchGetSubmissionsResponse>(request));
    int done = 0;
    for (v1::BatchGetSubmissionsResponse::Result& result : *batch.mutable_results()) {
      const absl::Status status = result.has_error() ? FromProto(result.error()) : absl::OkStatus();
      if (absl::IsResourceExhausted(status) && done > 0) break;  // The reply was full.
      ++done;
      if (absl::IsNotFound(status)) continue;
      RETURN_IF_ERROR(status);
      // It is of this moment, and no part of the record.
      result.mutable_submission()->clear_queue();
      PrintJsonLine(result.submission());
    }
    request.mutable_names()->DeleteSubrange(0, done);
  }
  return absl::OkStatus();
}

class Export final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("export", "Print all records as CSV or JSON Lines");
    command.add_option("--format", format_, "csv by default")
        ->check(CLI::IsMember({"csv", "jsonl"}));
    command.add_flag("--full", full_, "In JSON Lines, also each test's result and the payload");
    filter_.Declare(command);
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    const bool as_csv = format_.empty() ? !session.json() && !full_ : format_ == "csv";
    if (as_csv && full_) return absl::InvalidArgumentError("--full needs --format jsonl");
    ASSIGN_OR_RETURN(v1::ListSubmissionsRequest request, filter_.Request(session));
    request.set_page_size(1000);
    do {
      ASSIGN_OR_RETURN(const auto page, session.Call<v1::ListSubmissionsResponse>(request));
      if (request.page_token().empty()) {
        if (page.submissions().empty())
          RETURN_IF_ERROR(session.CheckProblemExists(request.problem()));
        if (as_csv) Print(CsvHeading());
      }
      if (full_) {
        RETURN_IF_ERROR(PrintInFull(session, page));
      } else {
        for (const v1::Submission& record : page.submissions()) {
          as_csv ? Print(CsvRow(record)) : PrintJsonLine(record);
        }
      }
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty() && std::ferror(stdout) == 0);
    return Exit::kDone;
  }

 private:
  RecordFilter filter_;
  std::string format_;
  bool full_ = false;
};

}  // namespace

std::unique_ptr<Command> ExportCommand() { return std::make_unique<Export>(); }

}  // namespace assay
