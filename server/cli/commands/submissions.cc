#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "assay/v1/grader_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/cli/command.h"
#include "server/cli/parse_verdict.h"
#include "server/cli/print.h"
#include "server/cli/print_submission.h"
#include "server/cli/session.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

absl::StatusOr<google::protobuf::Timestamp> ParseMoment(const std::string& text) {
  if (absl::Duration ago; absl::ParseDuration(text, &ago)) return ToProto(absl::Now() - ago);
  for (const char* format : {"%Y-%m-%d%ET%H:%M:%E*S%Ez", "%Y-%m-%d%ET%H:%M:%E*S",
                             "%Y-%m-%d %H:%M:%E*S", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    absl::Time time;
    if (absl::ParseTime(format, text, absl::LocalTimeZone(), &time, nullptr)) return ToProto(time);
  }
  return absl::InvalidArgumentError(
      Quote(text) +
      " is not a time, such as 2030-01-31, 2030-01-31T09:00:00Z, or 90m for so long ago");
}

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
    CLI::App& command = *program.add_subcommand("submissions", "List records, or show one");
    CLI::Option* name =
        command.add_option("NAME", name_, "Such as submissions/7; with --json, with its payload");
    const auto add = [&](const char* flag, const char* type, auto& value, const char* help) {
      return command.add_option(flag, value, help)->type_name(type)->excludes(name);
    };
    add("--problem", "ID", *list_.mutable_problem(), "Only this problem");
    add("--contestant", "LABEL", *list_.mutable_contestant(), "Only this contestant");
    add("--verdict", "VERDICT", verdict_, "Such as accepted or wrong-answer");
    add("--since", "TIME", since_, "Such as 2030-01-31, or 90m for so long ago");
    add("--until", "TIME", until_, "Only before this time");
    add("--limit", "N", limit_, "How many, newest first; 100 by default, at most 1000")
        ->check(CLI::Range(1, 1000).description(""));
    add("--page", "TOKEN", *list_.mutable_page_token(), "Go on from an earlier list");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    RETURN_IF_ERROR(name_.empty() ? List(session) : Show(session));
    return Exit::kDone;
  }

 private:
  absl::Status Show(Session& session) const {
    v1::GetSubmissionRequest request;
    request.set_name(SubmissionArgument(name_));
    request.set_view(v1::SUBMISSION_VIEW_FULL);
    ASSIGN_OR_RETURN(const auto submission, session.Call<v1::Submission>(request));
    session.json() ? PrintJson(submission) : PrintSubmission(submission);
    return absl::OkStatus();
  }

  absl::Status List(Session& session) {
    ASSIGN_OR_RETURN(*list_.mutable_problem(), session.ProblemId(list_.problem()));
    list_.set_page_size(limit_);
    if (!verdict_.empty()) {
      ASSIGN_OR_RETURN(const v1::Verdict verdict, ParseVerdict(verdict_));
      list_.set_verdict(verdict);
    }
    if (!since_.empty()) {
      ASSIGN_OR_RETURN(*list_.mutable_start_time(), ParseMoment(since_));
    }
    if (!until_.empty()) {
      ASSIGN_OR_RETURN(*list_.mutable_end_time(), ParseMoment(until_));
    }
    ASSIGN_OR_RETURN(const auto page, session.Call<v1::ListSubmissionsResponse>(list_));
    if (page.submissions().empty()) RETURN_IF_ERROR(session.CheckProblemExists(list_.problem()));
    session.json() ? PrintJson(page) : PrintTable(page);
    return absl::OkStatus();
  }

  v1::ListSubmissionsRequest list_;
  std::string name_;
  std::string verdict_;
  std::string since_;
  std::string until_;
  int limit_ = 0;
};

}  // namespace

std::unique_ptr<Command> SubmissionsCommand() { return std::make_unique<Submissions>(); }

}  // namespace assay
