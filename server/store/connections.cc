#include "server/store/connections.h"

#include <utility>

#include "absl/memory/memory.h"
#include "server/os/fd.h"
#include "server/status/status.h"
#include "server/store/schema.h"
namespace assay {

constexpr int kReaders = 16;

Connections::Connections(const Path& file, std::unique_ptr<Database> writer)
    : writer_(std::move(writer)), readers_(kReaders, [file] { return Database::Open(file); }) {}

absl::StatusOr<std::unique_ptr<Connections>> Connections::Open(const Path& folder) {
  RETURN_IF_ERROR(MakeFolder(folder));
  ASSIGN_OR_RETURN(const Fd lock, LockFile(folder / "records.lock"));
  const Path file = folder / "records.db";
  ASSIGN_OR_RETURN(std::unique_ptr<Database> writer, Database::Open(file));
  RETURN_IF_ERROR(Migrate(*writer));
  // Commits keep rewriting the same index pages, which a longer log copies back less often.
  RETURN_IF_ERROR(writer->RunScript("PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 8000"));
  return absl::WrapUnique(new Connections(file, std::move(writer)));
}

absl::Status Connections::Commit(Change change) {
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
  absl::Status outcome = writer_->Transaction([&] {
    for (const PendingChange* pending : group) RETURN_IF_ERROR(pending->change(*writer_));
    return absl::OkStatus();
  });
  for (PendingChange* pending : group) pending->outcome = outcome;
  return outcome;
}

}  // namespace assay
