#ifndef SERVER_DB_STORAGE_H_
#define SERVER_DB_STORAGE_H_

#include <memory>
#include <string>

#include "absl/time/time.h"
#include "server/db/change_notifier.h"
#include "server/db/connections.h"
#include "server/db/file_store.h"
#include "server/db/liveness.h"

namespace assay {

// Where everything durable is: in a data folder with SQLite, which the processes of one machine may
// share, or in a PostgreSQL database. This is the one place that chooses. Thread-safe.
class Storage {
 public:
  struct Options {
    // Whether processes on other machines may use it too.
    bool spans_machines() const { return !database_url.empty(); }

    Path folder;
    // With it, the folder holds only copies.
    std::string database_url;
    int database_connections = 8;
    // How long the database's server may be silent during a statement.
    absl::Duration database_deadline = absl::Seconds(15);
  };

  // Creates or migrates the schema.
  static absl::StatusOr<std::unique_ptr<Storage>> Open(const Options& options);

  static Path CacheIn(const Path& folder) { return folder / "cache"; }
  // Whether a data folder has records of its own.
  static bool HasRecords(const Path& folder) { return IsFile(folder / Connections::kSqliteFile); }

  const Path& folder() const { return folder_; }

  // Where the records are, without any password.
  const std::string& place() const { return place_; }
  // How often a running job should store its progress.
  absl::Duration progress_interval() const {
    return absl::Milliseconds(postgres_ == nullptr ? 100 : 250);
  }

  Connections& connections() { return *connections_; }
  FileStore& files() { return *files_; }

  absl::StatusOr<std::unique_ptr<Liveness>> NewLiveness(absl::Duration lease) const;
  absl::StatusOr<std::unique_ptr<ChangeNotifier>> NewChangeNotifier() const;

  // Clears deleted rows out of SQLite's log. Returns false if readers are in the way for now.
  // PostgreSQL does so by itself, in time.
  bool FlushDeletedRows() const;

  // Whether the database answers.
  absl::Status Ping();
  // When it last answered any statement. A ping may be waiting only for a free connection.
  absl::Time last_answer() const;

  // From now on, a database that does not answer is given up on quickly.
  void PrepareToExit();

 private:
  Storage() = default;

  Path folder_;
  std::string place_;
  // Null for SQLite.
  std::shared_ptr<PostgresServer> postgres_;
  std::unique_ptr<Connections> connections_;
  std::unique_ptr<FileStore> files_;
};

}  // namespace assay

#endif  // SERVER_DB_STORAGE_H_
