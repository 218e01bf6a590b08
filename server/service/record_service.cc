#include "server/service/record_service.h"

#include <utility>

#include "absl/status/status.h"
#include "server/service/limits.h"
#include "server/status/status.h"

namespace assay {

absl::StatusOr<v1::Submission> RecordService::Get(const v1::GetSubmissionRequest& request,
                                                  const Call& call) const {
  const Caller& caller = call.caller();
  ASSIGN_OR_RETURN(v1::Submission record, records_.Get(request.name(), request.view()));
  return ShownTo(caller, std::move(record));
}

absl::StatusOr<v1::ListSubmissionsResponse> RecordService::List(
    const v1::ListSubmissionsRequest& request, const Call& call) const {
  const Caller& caller = call.caller();
  ASSIGN_OR_RETURN(v1::ListSubmissionsRequest paged, WithPageSize(request));
  if (!caller.is_trusted()) {
    if (!paged.caller().empty() && paged.caller() != caller.name) {
      return absl::PermissionDeniedError("this token may list only its own submissions");
    }
    paged.set_caller(caller.name);
  }
  ASSIGN_OR_RETURN(v1::ListSubmissionsResponse page, records_.List(paged));
  for (v1::Submission& record : *page.mutable_submissions()) {
    ASSIGN_OR_RETURN(record, ShownTo(caller, std::move(record)));
  }
  return page;
}

absl::StatusOr<v1::ListTimingsResponse> RecordService::Timings(
    const v1::ListTimingsRequest& request, const Call& call) const {
  ASSIGN_OR_RETURN(const v1::ListTimingsRequest paged, WithPageSize(request));
  return records_.Timings(paged, call.stop());
}

}  // namespace assay
