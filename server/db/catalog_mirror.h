#ifndef SERVER_DB_CATALOG_MIRROR_H_
#define SERVER_DB_CATALOG_MIRROR_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "server/db/blob_store.h"
#include "server/db/file_store.h"

namespace assay {

// The catalog's files in PostgreSQL's table `shelf`, with a copy of them in a folder. Thread-safe.
class CatalogMirror {
 public:
  CatalogMirror(Path folder, Path drafts, Connections& connections, BlobStore& blobs)
      : folder_(std::move(folder)),
        drafts_(std::move(drafts)),
        connections_(connections),
        blobs_(blobs) {}

  const Path& folder() const { return folder_; }

  // As in FileStore.
  absl::Status Put(const Path& name, const Path& draft);
  absl::StatusOr<std::string> Version(std::string_view id);
  absl::StatusOr<bool> Change(std::string_view id, std::string_view version,
                              const FileStore::CatalogChange& change);
  void AwaitChange(std::string_view id) const;
  absl::Status SyncProblem(std::string_view id, const StopToken& stop);
  absl::Status SyncAllProblems(const StopToken& stop);

 private:
  struct Hashed {
    std::string stamp;
    std::string hash;
  };

  // Held while the problem's copy is being changed.
  Path LockOf(std::string_view id) const;
  // Marks the problems whose files the table has changed since the last call.
  absl::Status NoticeChanges();
  absl::Status SyncIfOutdated(const std::string& id, const StopToken& stop);
  absl::Status Download(const std::string& id, const StopToken& stop);
  std::string HashOfCopy(const std::string& name);

  const Path folder_;
  const Path drafts_;
  Connections& connections_;
  BlobStore& blobs_;
  absl::Mutex mutex_;
  // The table's version rises with every change.
  int64_t version_ ABSL_GUARDED_BY(mutex_) = -1;
  std::map<std::string, BlobStore::Listing> listings_ ABSL_GUARDED_BY(mutex_);
  // The problems whose copies may differ from the table, each with the version that showed it.
  std::map<std::string, int64_t> outdated_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Hashed> hashes_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace assay

#endif  // SERVER_DB_CATALOG_MIRROR_H_
