#ifndef SERVER_SERVICE_RETRIES_H_
#define SERVER_SERVICE_RETRIES_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "assay/v1/submission.pb.h"
#include "server/records/records.h"
#include "server/service/limits.h"
#include "server/status/status.h"

namespace assay {

// Checks a request's labels, and gives them and a fingerprint to the record, which has its payload.
// `problem` is what it is judged against. Returns the first record if the request is a retry.
template <typename Request>
absl::StatusOr<std::optional<v1::Submission>> FindRetried(Records& records, const Request& request,
                                                          std::string_view problem,
                                                          std::string_view caller,
                                                          NewRecord& record) {
  RETURN_IF_ERROR(CheckLabel("contestant", request.contestant()));
  RETURN_IF_ERROR(CheckLabel("request_id", request.request_id()));
  RETURN_IF_ERROR(CheckLabels(request.labels()));
  *record.submission.mutable_labels() = request.labels();
  record.submission.set_caller(caller);
  record.submission.set_contestant(request.contestant());
  record.submission.set_request_id(request.request_id());
  if (request.request_id().empty()) return std::nullopt;
  record.fingerprint = RequestFingerprint(problem, record);
  return records.FindRequest(record);
}

}  // namespace assay

#endif  // SERVER_SERVICE_RETRIES_H_
