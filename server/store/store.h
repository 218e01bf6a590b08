#ifndef SERVER_STORE_STORE_H_
#define SERVER_STORE_STORE_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "assay/v1/grader_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/store/connections.h"
#include "server/store/rows.h"
namespace assay {

// The records in a data folder, which several processes may share. Thread-safe.
class Store {
 public:
  static absl::StatusOr<std::unique_ptr<Store>> Open(const Path& folder);

  const Path& folder() const { return folder_; }
  Connections& connections() { return *connections_; }

  // Returns each record as stored, once it is on disk. A repeated request gets its first record.
  std::vector<absl::StatusOr<v1::Submission>> Insert(std::vector<NewRecord> records);

  // The record made for this request id, if any. ALREADY_EXISTS if that was another request.
  absl::StatusOr<std::optional<v1::Submission>> FindRequest(std::string_view request_id,
                                                            std::string_view fingerprint);

  // Gives a submission that has ended a new result, and keeps the one that it had.
  absl::StatusOr<v1::Submission> Replace(std::string_view name, v1::Submission result);

  absl::StatusOr<v1::Submission> Get(std::string_view name,
                                     v1::SubmissionView view = v1::SUBMISSION_VIEW_BASIC);

  // Page sizes must be positive.
  absl::StatusOr<v1::ListSubmissionsResponse> List(const v1::ListSubmissionsRequest& request);
  absl::StatusOr<v1::ListTimingsResponse> Timings(const v1::ListTimingsRequest& request,
                                                  const StopToken& stop);

 private:
  Store(Path folder, std::unique_ptr<Connections> connections)
      : folder_(std::move(folder)), connections_(std::move(connections)) {}

  const Path folder_;
  const std::unique_ptr<Connections> connections_;
};

// A hash that tells a retry from other work under the same request id.
std::string RequestFingerprint(std::string_view problem, std::string_view contestant,
                               std::string_view payload);

}  // namespace assay

#endif  // SERVER_STORE_STORE_H_
