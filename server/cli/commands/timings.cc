#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "assay/v1/grader_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/session.h"
#include "server/cli/timings_page.h"
#include "server/cli/timings_tables.h"
#include "server/status/status.h"

namespace assay {
namespace {

void PrintTable(const v1::ListTimingsResponse& response) {
  Table table({"PROBLEM", "TIME OF", ">COUNT", ">P50", ">P95", ">P99", ">MAX"});
  for (const v1::ProblemTimings& timings : response.timings()) {
    const auto add = [&](const std::string& whose, const v1::Distribution& times) {
      if (times.count() == 0) return;
      table.Add({timings.problem(), whose, absl::StrCat(times.count()), FormatDuration(times.p50()),
                 FormatDuration(times.p95()), FormatDuration(times.p99()),
                 FormatDuration(times.max())});
    };
    add("reference", timings.reference_time());
    add("check", timings.check_time());
    for (const v1::LanguageTimings& language : timings.languages()) {
      add("accepted " + language.language(), language.contestant_time());
      if (language.scaled_time().SerializeAsString() !=
          language.contestant_time().SerializeAsString()) {
        add("scaled " + language.language(), language.scaled_time());
      }
    }
  }
  Print(table.ToString());
  for (const Rows& rows : {NearLimitRows(response), HostRows(response)}) {
    if (rows.size() == 1) continue;
    Table list(rows.front());
    for (size_t i = 1; i < rows.size(); ++i) list.Add(rows[i]);
    Print("\n" + list.ToString());
  }
}

class Timings final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("timings", "Show timing percentiles by problem");
    command.add_option("PROBLEM,--problem", *request_.mutable_problem(), "Only this problem");
    command.add_option("--html", page_, "Write a page with charts, and print nothing")
        ->type_name("FILE");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(*request_.mutable_problem(), session.ProblemId(request_.problem()));
    ASSIGN_OR_RETURN(const auto all, session.CallForAllPages<v1::ListTimingsResponse>(request_));
    if (all.timings().empty()) RETURN_IF_ERROR(session.CheckProblemExists(request_.problem()));
    if (!page_.empty()) {
      const absl::Status written = WriteFile(page_, TimingsPage(all, absl::Now()));
      if (!written.ok()) return absl::InvalidArgumentError(written.message());
      Remark("wrote " + page_);
      return Exit::kDone;
    }
    session.json() ? PrintJson(all) : PrintTable(all);
    return Exit::kDone;
  }

 private:
  v1::ListTimingsRequest request_;
  std::string page_;
};

}  // namespace

std::unique_ptr<Command> TimingsCommand() { return std::make_unique<Timings>(); }

}  // namespace assay
