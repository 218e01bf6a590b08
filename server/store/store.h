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
#include "server/store/shared_files.h"

namespace assay {

// The records: in a data folder, which the processes of one machine may share, or in a PostgreSQL
// database. Thread-safe.
class Store {
 public:
  static constexpr const char* kUploadFolder = "uploads";

  struct Options {
    Path folder;
    // With it, the folder holds only copies.
    std::string database_url;
    int database_connections = 8;
  };

  static absl::StatusOr<std::unique_ptr<Store>> Open(const Options& options);

  const Options& options() const { return options_; }
  const Path& folder() const { return options_.folder; }
  // Whether other machines may use it too.
  bool is_shared() const { return !options_.database_url.empty(); }
  // Where the records are, without any password.
  const std::string& place() const { return place_; }

  Connections& connections() { return *connections_; }
  // Only if it is shared.
  SharedFiles& shared_files() { return shared_files_; }

  // Returns each record as stored, once it is on disk. A repeated request gets its first record.
  std::vector<absl::StatusOr<v1::Submission>> Insert(std::vector<NewRecord> records);

  // The record made for the same caller and request id, if any. ALREADY_EXISTS if that was another
  // request.
  absl::StatusOr<std::optional<v1::Submission>> FindRequest(const NewRecord& record);

  // Gives a submission that has ended a new result, and keeps the one that it had.
  absl::StatusOr<v1::Submission> Replace(std::string_view name, v1::Submission result);

  absl::StatusOr<v1::Submission> Get(std::string_view name,
                                     v1::SubmissionView view = v1::SUBMISSION_VIEW_BASIC);

  // Page sizes must be positive.
  absl::StatusOr<v1::ListSubmissionsResponse> List(const v1::ListSubmissionsRequest& request);
  absl::StatusOr<v1::ListTimingsResponse> Timings(const v1::ListTimingsRequest& request,
                                                  const StopToken& stop);

 private:
  Store(Options options, std::string place, std::unique_ptr<Connections> connections)
      : options_(std::move(options)),
        place_(std::move(place)),
        connections_(std::move(connections)),
        shared_files_(*connections_) {}

  const Options options_;
  const std::string place_;
  const std::unique_ptr<Connections> connections_;
  SharedFiles shared_files_;
};

// A hash that tells a retry from other work under the same request id.
std::string RequestFingerprint(std::string_view problem, std::string_view contestant,
                               std::string_view payload);

}  // namespace assay

#endif  // SERVER_STORE_STORE_H_
