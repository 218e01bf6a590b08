#include "server/db/storage.h"

#include "absl/memory/memory.h"
#include "absl/time/clock.h"
#include "server/db/postgres.h"
#include "server/db/sqlite.h"

namespace assay {

absl::StatusOr<std::unique_ptr<Storage>> Storage::Open(const Options& options) {
  auto storage = absl::WrapUnique(new Storage());
  storage->folder_ = options.folder;
  if (options.database_url.empty()) {
    storage->place_ = options.folder;
    ASSIGN_OR_RETURN(storage->connections_, Connections::ToSqlite(options.folder));
    storage->files_ = MakeFolderFileStore(options.folder);
    return storage;
  }
  ASSIGN_OR_RETURN(storage->place_, Postgres::Describe(options.database_url));
  storage->postgres_ =
      std::make_shared<PostgresServer>(options.database_url, options.database_deadline);
  ASSIGN_OR_RETURN(storage->connections_,
                   Connections::ToPostgres(storage->postgres_, options.database_connections));
  storage->files_ = MakePostgresFileStore(options.folder, storage->place_, *storage->connections_);
  return storage;
}

absl::StatusOr<std::unique_ptr<Liveness>> Storage::NewLiveness(absl::Duration lease) const {
  if (postgres_ != nullptr) return MakeLeaseLiveness(lease);
  return MakeLockLiveness(folder_ / "judges.lock");
}

absl::StatusOr<std::unique_ptr<ChangeNotifier>> Storage::NewChangeNotifier() const {
  return ChangeNotifier::Start(postgres_ != nullptr ? MakePostgresChannel(postgres_)
                                                    : MakeFileChannel(folder_ / "changes"));
}

bool Storage::FlushDeletedRows() const {
  if (postgres_ != nullptr) return true;
  const absl::StatusOr<std::unique_ptr<Database>> database =
      OpenSqlite(folder_ / Connections::kSqliteFile);
  // Writers wait for as long as this does.
  return database.ok() && (*database)->RunScript("PRAGMA busy_timeout = 200").ok() &&
         (*database)->SelectInt("PRAGMA wal_checkpoint(TRUNCATE)").value_or(1) == 0;
}

absl::Status Storage::Ping() {
  ASSIGN_OR_RETURN(const auto reader, connections_->Reader());
  return reader->Run("SELECT 0");
}

absl::Time Storage::last_answer() const {
  return postgres_ == nullptr ? absl::Now() : postgres_->last_answer();
}

void Storage::PrepareToExit() {
  if (postgres_ != nullptr) postgres_->PrepareToExit();
}

}  // namespace assay
