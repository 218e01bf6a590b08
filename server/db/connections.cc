#include "server/db/connections.h"

#include "absl/memory/memory.h"
#include "server/db/postgres.h"
#include "server/db/schema.h"
#include "server/db/sqlite.h"
#include "server/status/status.h"

namespace assay {

constexpr int kSqliteReaders = 16;

absl::StatusOr<std::unique_ptr<Connections>> Connections::ToSqlite(const Path& folder) {
  RETURN_IF_ERROR(MakeFolder(folder));
  ASSIGN_OR_RETURN(const Fd lock, LockFile(folder / "records.lock"));
  const auto open = [file = folder / kSqliteFile] { return OpenSqlite(file); };
  auto connections = absl::WrapUnique(new Connections(kSqliteReaders, open));
  ASSIGN_OR_RETURN(std::unique_ptr<Database> writer, open());
  RETURN_IF_ERROR(Migrate(*writer));
  // Commits keep rewriting the same index pages, which a longer log copies back less often.
  RETURN_IF_ERROR(writer->RunScript(
      "PRAGMA journal_mode = WAL; PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 8000"));
  // Or the pages that a deleted source was ever on would keep it.
  RETURN_IF_ERROR(writer->RunScript("PRAGMA secure_delete = ON"));
  connections->writer_ = std::move(writer);
  return connections;
}

absl::StatusOr<std::unique_ptr<Connections>> Connections::ToPostgres(
    const std::shared_ptr<PostgresServer>& server, int count) {
  auto connections = absl::WrapUnique(
      new Connections(count, [server] { return std::make_unique<Postgres>(server); }));
  ASSIGN_OR_RETURN(const auto first, connections->Reader());
  RETURN_IF_ERROR(Migrate(*first));
  return connections;
}

absl::Status Connections::Commit(Change change) {
  if (writer_ != nullptr) return CommitInGroup(change);
  ASSIGN_OR_RETURN(const auto database, pool_.Acquire({}));
  return database->Transaction([&] { return change(*database); });
}

absl::Status Connections::CommitInGroup(Change change) {
  PendingChange mine = {.change = change};
  {
    const absl::MutexLock lock(pending_mutex_);
    pending_.push_back(&mine);
  }
  const absl::MutexLock lock(writer_mutex_);
  if (mine.outcome) return *mine.outcome;

  std::vector<PendingChange*> group;
  {
    const absl::MutexLock pending_lock(pending_mutex_);
    group.swap(pending_);
  }
  Database& writer = *writer_;
  absl::Status outcome = writer.Transaction([&] {
    for (const PendingChange* pending : group) RETURN_IF_ERROR(pending->change(writer));
    return absl::OkStatus();
  });
  for (PendingChange* pending : group) pending->outcome = outcome;
  return outcome;
}

}  // namespace assay
