#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/cli/command.h"
#include "server/cli/csv.h"
#include "server/cli/print.h"
#include "server/cli/record_filter.h"
#include "server/status/status.h"

namespace assay {
namespace {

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
      for (const v1::Submission& listed : page.submissions()) {
        ASSIGN_OR_RETURN(v1::Submission record,
                         full_ ? session.Get(listed.name(), v1::SUBMISSION_VIEW_FULL) : listed);
        record.clear_queue();  // It is of this moment, and no part of the record.
        as_csv ? Print(CsvRow(record)) : PrintJsonLine(record);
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
