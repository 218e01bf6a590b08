#ifndef SERVER_STORE_STORE_H_
#define SERVER_STORE_STORE_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "assay/v1/grader_service.pb.h"
#include "server/os/pool.h"
#include "server/store/sqlite.h"

namespace assay {

struct NewRecord {
  // Without name, create_time and payload.
  v1::Submission submission;
  // A serialised v1::Payload.
  std::string payload;
  // Needed only with a request id.
  std::string fingerprint;
};

// A hash that tells a retry from other work under the same request id.
std::string RequestFingerprint(std::string_view problem, std::string_view contestant,
                               std::string_view payload);

// The records in a data folder, which several processes may share. Thread-safe.
class Store {
 public:
  static absl::StatusOr<std::unique_ptr<Store>> Open(const Path& folder);

  // Returns each record as stored, once it is on disk. A repeated request gets its first record.
  std::vector<absl::StatusOr<v1::Submission>> Insert(std::vector<NewRecord> records);

  // The record made for this request id, if any. ALREADY_EXISTS if that was another request.
  absl::StatusOr<std::optional<v1::Submission>> FindRequest(std::string_view request_id,
                                                            std::string_view fingerprint);

  absl::StatusOr<v1::Submission> Get(const v1::GetSubmissionRequest& request);

  // Page sizes must be positive.
  absl::StatusOr<v1::ListSubmissionsResponse> List(const v1::ListSubmissionsRequest& request);
  absl::StatusOr<v1::ListTimingsResponse> Timings(const v1::ListTimingsRequest& request,
                                                  const StopToken& stop);

 private:
  using Change = absl::FunctionRef<absl::Status(Database&)>;
  struct PendingChange {
    Change change;
    std::optional<absl::Status> outcome;
  };

  Store(const Path& file, std::unique_ptr<Database> writer);

  // Makes the change durable. Changes that wait at the same time share one transaction, and its
  // fate; so a change fails only for the database's sake.
  absl::Status Commit(Change change);

  absl::Mutex pending_mutex_;
  std::vector<PendingChange*> pending_;
  absl::Mutex writer_mutex_;
  std::unique_ptr<Database> writer_;
  Pool<Database> readers_;
};

}  // namespace assay

#endif  // SERVER_STORE_STORE_H_
