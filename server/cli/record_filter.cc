#include "server/cli/record_filter.h"

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "server/cli/options.h"
#include "server/cli/parse_verdict.h"
#include "server/records/filter.h"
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

}  // namespace

std::vector<CLI::Option*> RecordFilter::Declare(CLI::App& command) {
  const auto add = [&](const char* flag, const char* type, std::string& value, const char* help) {
    return command.add_option(flag, value, help)->type_name(type);
  };
  return {add("--problem", "ID", *request_.mutable_problem(), "Only this problem"),
          add("--contestant", "LABEL", *request_.mutable_contestant(), "Only this contestant"),
          add("--caller", "NAME", *request_.mutable_caller(), "Only what this token sent"),
          add("--verdict", "VERDICT", verdict_, "Such as accepted or wrong-answer"),
          add("--state", "STATE", state_, "Only in this state")
              ->check(CLI::IsMember({"queued", "running", "done", "failed", "cancelled"})),
          add("--language", "ID", *request_.mutable_language(), "Only programs in this language"),
          add("--request-id", "ID", *request_.mutable_request_id(), "Only with this request id"),
          AddLabelsOption(command, *request_.mutable_labels(), "Only with this label"),
          add("--since", "TIME", since_, "Such as 2030-01-31, or 90m for so long ago"),
          add("--until", "TIME", until_, "Only before this time")};
}

absl::StatusOr<v1::ListSubmissionsRequest> RecordFilter::Request(Session& session) const {
  v1::ListSubmissionsRequest request = request_;
  ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(request_.problem()));
  if (!verdict_.empty()) {
    ASSIGN_OR_RETURN(const v1::Verdict verdict, ParseVerdict(verdict_));
    request.set_verdict(verdict);
  }
  if (v1::Submission::State state{};
      v1::Submission::State_Parse("STATE_" + absl::AsciiStrToUpper(state_), &state))
    request.set_state(state);
  if (!since_.empty()) {
    ASSIGN_OR_RETURN(*request.mutable_start_time(), ParseMoment(since_));
  }
  if (!until_.empty()) {
    ASSIGN_OR_RETURN(*request.mutable_end_time(), ParseMoment(until_));
  }
  return request;
}

absl::StatusOr<v1::SubmissionFilter> RecordFilter::Filter(Session& session) const {
  ASSIGN_OR_RETURN(const v1::ListSubmissionsRequest request, Request(session));
  return FilterOf(request);
}

}  // namespace assay
