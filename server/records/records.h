#ifndef SERVER_RECORDS_RECORDS_H_
#define SERVER_RECORDS_RECORDS_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "assay/v1/grader_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/db/connections.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/records/queries.h"
#include "server/records/rows.h"

namespace assay {

// The records of submissions. Thread-safe.
class Records {
 public:
  explicit Records(Connections& connections) : connections_(connections) {}

  // Returns each record as stored, once it is on disk. A repeated request gets its first record.
  std::vector<absl::StatusOr<v1::Submission>> Insert(std::vector<NewRecord> records);

  // The record made for the same caller and request id, if any. ALREADY_EXISTS if that was another
  // request.
  absl::StatusOr<std::optional<v1::Submission>> FindRequest(const NewRecord& record);

  // Gives a submission that has ended a new result, and keeps the one that it had. ABORTED if its
  // revision is no longer that of `before`, since someone else has then rejudged it.
  absl::StatusOr<v1::Submission> Replace(const v1::Submission& before, v1::Submission result);

  absl::StatusOr<v1::Submission> Get(std::string_view name,
                                     v1::SubmissionView view = v1::SUBMISSION_VIEW_BASIC);

  // In full. FAILED_PRECONDITION if its payload has been pruned.
  absl::StatusOr<v1::Submission> GetWithPayload(std::string_view name);

  // Page sizes must be positive.
  absl::StatusOr<v1::ListSubmissionsResponse> List(const v1::SubmissionFilter& filter,
                                                   const PageRequest& request,
                                                   const StopToken& stop = {});
  absl::StatusOr<NumberedPage> ListLabelled(std::string_view name, std::string_view value,
                                            int64_t offset, int64_t size);
  absl::StatusOr<v1::ListTimingsResponse> Timings(const v1::ListTimingsRequest& request,
                                                  const StopToken& stop);

  // Of the whole database.
  absl::StatusOr<int64_t> SizeInBytes();

 private:
  Connections& connections_;
};

// A hash that tells a retry from other work under the same request id. The record has its labels.
std::string RequestFingerprint(std::string_view problem, const NewRecord& record);

}  // namespace assay

#endif  // SERVER_RECORDS_RECORDS_H_
