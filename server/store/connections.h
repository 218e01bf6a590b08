#ifndef SERVER_STORE_CONNECTIONS_H_
#define SERVER_STORE_CONNECTIONS_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "server/os/file.h"
#include "server/os/pool.h"
#include "server/os/stop_token.h"
#include "server/store/sqlite.h"
namespace assay {

// One process's connections to the records: a writer that commits in groups, and some readers.
// Thread-safe.
class Connections {
 public:
  using Change = absl::FunctionRef<absl::Status(Database&)>;

  // Creates or migrates the database.
  static absl::StatusOr<std::unique_ptr<Connections>> Open(const Path& folder);

  // Makes the change durable. Changes that wait at the same time share one transaction, and its
  // fate; so a change fails only for the database's sake.
  absl::Status Commit(Change change);

  absl::StatusOr<Pool<Database>::Lease> Reader(const StopToken& stop = {}) {
    return readers_.Acquire(stop);
  }

 private:
  struct PendingChange {
    Change change;
    std::optional<absl::Status> outcome;
  };

  Connections(const Path& file, std::unique_ptr<Database> writer);

  absl::Mutex pending_mutex_;
  std::vector<PendingChange*> pending_;
  absl::Mutex writer_mutex_;
  std::unique_ptr<Database> writer_;
  Pool<Database> readers_;
};

}  // namespace assay

#endif  // SERVER_STORE_CONNECTIONS_H_
