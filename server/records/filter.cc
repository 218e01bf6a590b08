#include "server/records/filter.h"

#include "server/wire/time.h"

namespace assay {

v1::SubmissionFilter FilterOf(const v1::ListSubmissionsRequest& request) {
  v1::SubmissionFilter filter;
  filter.set_problem(request.problem());
  filter.set_verdict(request.verdict());
  filter.set_contestant(request.contestant());
  if (request.has_start_time()) *filter.mutable_start_time() = request.start_time();
  if (request.has_end_time()) *filter.mutable_end_time() = request.end_time();
  filter.set_caller(request.caller());
  *filter.mutable_labels() = request.labels();
  filter.set_state(request.state());
  filter.set_language(request.language());
  filter.set_request_id(request.request_id());
  return filter;
}

absl::Status CheckFilter(const v1::SubmissionFilter& filter) {
  constexpr size_t kMaxFilterBytes = 16 << 10;
  if (!v1::Verdict_IsValid(filter.verdict())) return absl::InvalidArgumentError("unknown verdict");
  if (!v1::Submission::State_IsValid(filter.state()))
    return absl::InvalidArgumentError("unknown state");
  if (filter.ByteSizeLong() <= kMaxFilterBytes) return absl::OkStatus();
  return absl::InvalidArgumentError("the filter is larger than the limit of 16 KiB");
}

bool Matches(const v1::SubmissionFilter& filter, const v1::Submission& record) {
  const auto allows = []<typename Field>(const Field& wanted, const Field& value) {
    return wanted == Field() || wanted == value;
  };
  const auto is_label = [&](const auto& label) {
    const auto found = record.labels().find(label.first);
    return found != record.labels().end() && found->second == label.second;
  };
  const absl::Time created = FromProto(record.create_time());
  return allows(filter.problem(), record.problem()) && allows(filter.verdict(), record.verdict()) &&
         allows(filter.contestant(), record.contestant()) &&
         allows(filter.caller(), record.caller()) && allows(filter.state(), record.state()) &&
         allows(filter.language(), record.program().language()) &&
         allows(filter.request_id(), record.request_id()) &&
         std::all_of(filter.labels().begin(), filter.labels().end(), is_label) &&
         (!filter.has_start_time() || created >= FromProto(filter.start_time())) &&
         (!filter.has_end_time() || created < FromProto(filter.end_time()));
}

}  // namespace assay
