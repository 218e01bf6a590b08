#ifndef SERVER_DB_CONNECTIONS_H_
#define SERVER_DB_CONNECTIONS_H_

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "server/db/database.h"
#include "server/os/file.h"
#include "server/os/pool.h"
#include "server/os/stop_token.h"

namespace assay {

class PostgresServer;

// One process's connections to the records. Thread-safe.
class Connections {
 public:
  using Change = absl::FunctionRef<absl::Status(Database&)>;

  static constexpr const char* kSqliteFile = "records.db";

  // Both create or migrate the schema.
  static absl::StatusOr<std::unique_ptr<Connections>> ToSqlite(const Path& folder);
  static absl::StatusOr<std::unique_ptr<Connections>> ToPostgres(
      const std::shared_ptr<PostgresServer>& server, int count);

  // Makes the change durable. In SQLite, changes that wait at the same time share one transaction,
  // and its fate; so a change fails only for the database's sake.
  absl::Status Commit(Change change);

  // In PostgreSQL it may also make changes of one statement.
  absl::StatusOr<Pool<Database>::Lease> Reader(const StopToken& stop = {}) {
    return pool_.Acquire(stop);
  }

 private:
  struct PendingChange {
    Change change;
    std::optional<absl::Status> outcome;
  };

  Connections(int count, Pool<Database>::Factory open) : pool_(count, std::move(open)) {}

  absl::Status CommitInGroup(Change change);

  Pool<Database> pool_;

  absl::Mutex pending_mutex_;
  std::vector<PendingChange*> pending_ ABSL_GUARDED_BY(pending_mutex_);
  absl::Mutex writer_mutex_;
  // Null for PostgreSQL, where any connection may write.
  std::unique_ptr<Database> writer_ ABSL_PT_GUARDED_BY(writer_mutex_);
};

}  // namespace assay

#endif  // SERVER_DB_CONNECTIONS_H_
