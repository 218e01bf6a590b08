#include "server/formats/snapshot.h"

#include <string>

#include "server/formats/archive.h"
#include "server/text/sha256.h"

namespace assay {

absl::StatusOr<FolderCache::Handle> UnpackToCache(const Path& zip, FolderCache& cache,
                                                  const StopToken& stop) {
  const std::string stamp = FileStamp(zip);
  ASSIGN_OR_RETURN(const std::string hash, HashContent(Content::File(zip)));
  const auto fill = [&](const Path& folder) {
    RETURN_IF_ERROR(Unzip(zip, folder, stop));
    return FileStamp(zip) == stamp ? absl::OkStatus() : absl::AbortedError("it is being replaced");
  };
  return cache.Get("zip-" + hash, fill, stop);
}

absl::StatusOr<Content> PackageSnapshot::Open(const StoredFile& file, const StopToken& stop) {
  FolderCache::Handle copy;
  {
    const absl::MutexLock lock(mutex_);
    copy = copy_;
  }
  if (copy == nullptr || !IsFile(copy->path / file.hash)) {
    const auto fill = [&](const Path& folder) {
      // Unpacked files that have left the cache come back under the same paths. While they are
      // there, it does not matter if the zip file is gone.
      absl::StatusOr<FolderCache::Handle> unpacked = nullptr;
      if (!zip_.empty()) unpacked = UnpackToCache(zip_, cache_, stop);
      absl::Status written = files_.WriteSnapshot(folder);
      if (!written.ok()) RETURN_IF_ERROR(unpacked.status());
      return written;
    };
    ASSIGN_OR_RETURN(copy, BlameHost("cannot copy the package",
                                     cache_.Get("package-" + files_.Revision(), fill, stop)));
    const absl::MutexLock lock(mutex_);
    copy_ = copy;
  }
  return Content::File(copy->path / file.hash, copy);
}

}  // namespace assay
