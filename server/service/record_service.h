#ifndef SERVER_SERVICE_RECORD_SERVICE_H_
#define SERVER_SERVICE_RECORD_SERVICE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "assay/v1/grader_service.pb.h"
#include "server/service/call.h"
#include "server/service/parts.h"

namespace assay {

// The methods of GraderService that read and delete the records, as their caller may see them.
// Thread-safe.
class RecordService {
 public:
  explicit RecordService(const ServiceParts& parts) : parts_(parts) {}

  absl::StatusOr<v1::Submission> Get(const v1::GetSubmissionRequest& request,
                                     const Call& call) const;
  absl::StatusOr<v1::BatchGetSubmissionsResponse> BatchGet(
      const v1::BatchGetSubmissionsRequest& request, const Call& call) const;
  absl::StatusOr<v1::DeleteSubmissionsResponse> Delete(const v1::DeleteSubmissionsRequest& request,
                                                       const Call& call) const;
  absl::StatusOr<v1::ListSubmissionsResponse> List(const v1::ListSubmissionsRequest& request,
                                                   const Call& call) const;
  absl::StatusOr<v1::ListTimingsResponse> Timings(const v1::ListTimingsRequest& request,
                                                  const Call& call) const;

 private:
  absl::StatusOr<int64_t> DeleteByName(const std::vector<std::string>& names) const;
  absl::StatusOr<int64_t> DeleteMatching(const v1::SubmissionFilter& filter,
                                         const StopToken& stop) const;

  const ServiceParts parts_;
};

// With its place in the queue.
absl::StatusOr<v1::Submission> GetRecord(const ServiceParts& parts, const Caller& caller,
                                         std::string_view name,
                                         v1::SubmissionView view = v1::SUBMISSION_VIEW_BASIC);

}  // namespace assay

#endif  // SERVER_SERVICE_RECORD_SERVICE_H_
