#ifndef SERVER_FORMATS_SNAPSHOT_H_
#define SERVER_FORMATS_SNAPSHOT_H_

#include <utility>

#include "absl/synchronization/mutex.h"
#include "server/cache/folder_cache.h"
#include "server/formats/package_files.h"
#include "server/task/code.h"

namespace assay {

// Unpacks a zip file into the cache, unless it is there already.
absl::StatusOr<FolderCache::Handle> UnpackToCache(const Path& zip, FolderCache& cache,
                                                  const StopToken& stop);

// Copies the files that a task uses into the cache on first use, so that what happens to the
// package later cannot reach work in progress.
class PackageSnapshot final : public TaskFiles {
 public:
  // `zip` is what `files` were unpacked from, or empty for a folder.
  PackageSnapshot(PackageFiles files, Path zip, FolderCache& cache)
      : files_(std::move(files)), zip_(std::move(zip)), cache_(cache) {}

  absl::StatusOr<Content> Open(const StoredFile& file, const StopToken& stop) override;

 private:
  const PackageFiles files_;
  const Path zip_;
  FolderCache& cache_;
  absl::Mutex mutex_;
  FolderCache::Handle copy_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace assay

#endif  // SERVER_FORMATS_SNAPSHOT_H_
