#ifndef SERVER_DB_BLOB_STORE_H_
#define SERVER_DB_BLOB_STORE_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "server/db/connections.h"
#include "server/os/file.h"
#include "server/os/pool.h"

namespace assay {

// Files in PostgreSQL, each stored once under its SHA-256. Thread-safe.
class BlobStore {
 public:
  // Each kind has its own names, so that deleting an old upload can never take a problem's file.
  enum class Kind { kUpload = 0, kProblem = 1 };

  // From a relative path to the hash of a problem's file.
  using Listing = std::map<std::string, std::string>;

  explicit BlobStore(Connections& connections) : connections_(connections) {}

  // Returns the hash.
  absl::StatusOr<std::string> Put(Kind kind, const Path& file, const StopToken& stop = {});

  // Writes over `file`.
  absl::Status Fetch(Kind kind, std::string_view hash, const Path& file,
                     const StopToken& stop = {});

  // For the transaction that makes a table refer to a problem's file: keeps it from being deleted
  // meanwhile. ABORTED if it is gone.
  static absl::Status Hold(Database& database, std::string_view hash);
  // Deletes problems' files that no table refers to, and that were not put within `age`. After an
  // error, the next call goes on where it was.
  absl::Status DeleteUnused(absl::Duration age, const StopToken& stop);

  // For a query whose rows are a path and a hash.
  absl::StatusOr<Listing> SelectListing(std::string_view sql, Database::Values parameters);

 private:
  Connections& connections_;
  // A large file holds its connection for long, and leases need theirs.
  Permits transfers_{2};
  // The id of the last file that DeleteUnused has examined.
  std::atomic<int64_t> examined_ = 0;
};

}  // namespace assay

#endif  // SERVER_DB_BLOB_STORE_H_
