#ifndef SERVER_STORE_SHARED_FILES_H_
#define SERVER_STORE_SHARED_FILES_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/store/connections.h"

namespace assay {

// The files that servers and workers have in common, in PostgreSQL. Each is stored once, under its
// SHA-256. Thread-safe.
class SharedFiles {
 public:
  // Each kind has its own names, so that deleting an old upload can never take a problem's file.
  enum class Kind { kUpload = 0, kProblem = 1 };
  // From a relative path to the hash of a problem's file.
  using Listing = std::map<std::string, std::string>;

  explicit SharedFiles(Connections& connections) : connections_(connections) {}

  // Returns the hash.
  absl::StatusOr<std::string> Put(Kind kind, const Path& file, const StopToken& stop = {});
  // Writes over `file`. NOT_FOUND if there is no such hash.
  absl::Status Fetch(Kind kind, std::string_view hash, const Path& file,
                     const StopToken& stop = {});
  // Keeps an upload from ageing.
  absl::Status TouchUpload(std::string_view hash);
  // Deletes the uploads that have not been used for `age`, and returns how many.
  absl::StatusOr<int64_t> PruneUploads(absl::Duration age);

  // What makes up one revision of a problem. The first listing stays for ever.
  absl::Status PutRevision(std::string_view problem, std::string_view revision,
                           const Listing& files);
  absl::StatusOr<bool> HasRevision(std::string_view problem, std::string_view revision);
  absl::StatusOr<Listing> GetRevision(std::string_view problem, std::string_view revision);

  // The shelf has the uploaded packages and the added tests. Its version rises with every change.
  absl::Status Shelve(std::string_view path, const Path& file);
  absl::StatusOr<int64_t> ShelfVersion();
  absl::StatusOr<Listing> GetShelf();

 private:
  // Its rows are a path and a hash.
  absl::StatusOr<Listing> SelectListing(std::string_view sql, Database::Values parameters);

  Connections& connections_;
  // A large file holds its connection for long, and leases need theirs.
  Pool<std::monostate> transfers_{2, [] { return std::make_unique<std::monostate>(); }};
};

}  // namespace assay

#endif  // SERVER_STORE_SHARED_FILES_H_
