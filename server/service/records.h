#ifndef SERVER_SERVICE_RECORDS_H_
#define SERVER_SERVICE_RECORDS_H_

#include "absl/status/statusor.h"
#include "assay/v1/grader_service.pb.h"
#include "server/service/caller.h"
#include "server/store/store.h"

namespace assay {

// The methods of GraderService that read the records, as their caller may see them. Thread-safe.
class Records {
 public:
  explicit Records(Store& store) : store_(store) {}

  absl::StatusOr<v1::Submission> Get(const v1::GetSubmissionRequest& request, const Caller& caller);
  absl::StatusOr<v1::ListSubmissionsResponse> List(const v1::ListSubmissionsRequest& request,
                                                   const Caller& caller);
  absl::StatusOr<v1::ListTimingsResponse> Timings(const v1::ListTimingsRequest& request,
                                                  const StopToken& stop);

 private:
  Store& store_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_RECORDS_H_
