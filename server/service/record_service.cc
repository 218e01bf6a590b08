#include "server/service/record_service.h"

#include <algorithm>
#include <utility>

#include "server/records/calibrations.h"
#include "server/records/filter.h"
#include "server/service/erase_copies.h"
#include "server/service/limits.h"
#include "server/wire/error.h"

namespace assay {

absl::StatusOr<v1::Submission> GetRecord(const ServiceParts& parts, const Caller& caller,
                                         std::string_view name, v1::SubmissionView view) {
  ASSIGN_OR_RETURN(v1::Submission record, parts.records.Get(name, view));
  RETURN_IF_ERROR(parts.queue.AddPosition(record));
  return ShownTo(caller, std::move(record), view);
}

absl::StatusOr<v1::Submission> RecordService::Get(const v1::GetSubmissionRequest& request,
                                                  const Call& call) const {
  return GetRecord(parts_, call.caller(), request.name(), request.view());
}

absl::StatusOr<v1::BatchGetSubmissionsResponse> RecordService::BatchGet(
    const v1::BatchGetSubmissionsRequest& request, const Call& call) const {
  RETURN_IF_ERROR(CheckNameCount(request.names()));
  v1::BatchGetSubmissionsResponse response;
  int64_t bytes = 0;
  for (const std::string& name : request.names()) {
    RETURN_IF_ERROR(call.stop().Check());
    absl::StatusOr<v1::Submission> record =
        bytes < kMaxMessageBytes ? GetRecord(parts_, call.caller(), name, request.view())
                                 : LimitError("the reply is full; ask for it again");
    if (absl::IsUnavailable(record.status())) return record.status();
    v1::BatchGetSubmissionsResponse::Result& result = *response.add_results();
    if (record.ok()) {
      *result.mutable_submission() = *std::move(record);
    } else {
      *result.mutable_error() = ToProto(ShownTo(call.caller(), record.status()));
    }
    bytes += static_cast<int64_t>(result.ByteSizeLong());
  }
  return response;
}

absl::StatusOr<v1::ListSubmissionsResponse> RecordService::List(
    const v1::ListSubmissionsRequest& request, const Call& call) const {
  ASSIGN_OR_RETURN(const v1::ListSubmissionsRequest paged, WithPageSize(request));
  v1::SubmissionFilter filter = FilterOf(request);
  RETURN_IF_ERROR(RestrictToOwn(call.caller(), filter));
  const PageRequest wanted = {.size = paged.page_size(),
                              .token = request.page_token(),
                              .includes_groups = request.include_groups()};
  ASSIGN_OR_RETURN(v1::ListSubmissionsResponse page,
                   parts_.records.List(filter, wanted, call.stop()));
  for (v1::Submission& record : *page.mutable_submissions()) {
    ASSIGN_OR_RETURN(record, ShownTo(call.caller(), std::move(record)));
  }
  return page;
}

absl::StatusOr<v1::ListTimingsResponse> RecordService::Timings(
    const v1::ListTimingsRequest& request, const Call& call) const {
  ASSIGN_OR_RETURN(const v1::ListTimingsRequest paged, WithPageSize(request));
  ASSIGN_OR_RETURN(v1::ListTimingsResponse page, parts_.records.Timings(paged, call.stop()));
  if (!request.page_token().empty()) return page;
  ASSIGN_OR_RETURN(const std::vector<v1::Host> workers, parts_.queue.Workers());
  std::vector<std::string> names(workers.size());
  std::ranges::transform(workers, names.begin(), &v1::Host::name);
  ASSIGN_OR_RETURN(const std::vector<v1::Calibration> hosts,
                   SelectCalibrations(parts_.storage.connections(), names));
  page.mutable_hosts()->Add(hosts.begin(), hosts.end());
  return page;
}

absl::StatusOr<v1::DeleteSubmissionsResponse> RecordService::Delete(
    const v1::DeleteSubmissionsRequest& request, const Call& call) const {
  RETURN_IF_ERROR(CheckNameCount(request.names()));
  v1::SubmissionFilter filter;
  filter.set_contestant(request.contestant());
  filter.set_caller(request.caller());
  if (request.names().empty() == (filter.ByteSizeLong() == 0)) {
    return absl::InvalidArgumentError("give either names, or a contestant, a caller or both");
  }
  const absl::StatusOr<int64_t> count =
      request.names().empty() ? DeleteMatching(filter, call.stop())
                              : DeleteByName({request.names().begin(), request.names().end()});
  EraseCopies(parts_.storage);
  RETURN_IF_ERROR(count.status());
  v1::DeleteSubmissionsResponse response;
  response.set_deleted_count(*count);
  return response;
}

absl::StatusOr<int64_t> RecordService::DeleteByName(const std::vector<std::string>& names) const {
  std::vector<int64_t> ids;
  for (const std::string& name : names) {
    const absl::StatusOr<int64_t> id = ParseSubmissionName(name);
    if (absl::IsNotFound(id.status())) continue;
    RETURN_IF_ERROR(id.status());
    ids.push_back(*id);
  }
  return parts_.queue.DeleteSubmissions(ids);
}

absl::StatusOr<int64_t> RecordService::DeleteMatching(const v1::SubmissionFilter& filter,
                                                      const StopToken& stop) const {
  int64_t total = 0;
  PageRequest wanted = {.size = 100};
  do {
    ASSIGN_OR_RETURN(const v1::ListSubmissionsResponse page,
                     parts_.records.List(filter, wanted, stop));
    std::vector<std::string> names;
    for (const v1::Submission& record : page.submissions()) names.push_back(record.name());
    ASSIGN_OR_RETURN(const int64_t count, DeleteByName(names));
    total += count;
    wanted.token = page.next_page_token();
  } while (!wanted.token.empty());
  return total;
}

}  // namespace assay
