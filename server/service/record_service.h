#ifndef SERVER_SERVICE_RECORD_SERVICE_H_
#define SERVER_SERVICE_RECORD_SERVICE_H_

#include "assay/v1/grader_service.pb.h"
#include "server/records/records.h"
#include "server/service/call.h"

namespace assay {

// The methods of GraderService that read the records, as their caller may see them. Thread-safe.
class RecordService {
 public:
  explicit RecordService(Records& records) : records_(records) {}

  absl::StatusOr<v1::Submission> Get(const v1::GetSubmissionRequest& request,
                                     const Call& call) const;
  absl::StatusOr<v1::ListSubmissionsResponse> List(const v1::ListSubmissionsRequest& request,
                                                   const Call& call) const;
  absl::StatusOr<v1::ListTimingsResponse> Timings(const v1::ListTimingsRequest& request,
                                                  const Call& call) const;

 private:
  Records& records_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_RECORD_SERVICE_H_
