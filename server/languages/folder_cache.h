#ifndef SERVER_LANGUAGES_FOLDER_CACHE_H_
#define SERVER_LANGUAGES_FOLDER_CACHE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"

namespace assay {

// Folders that are costly to fill, kept by key. Those unused for longest go when the size bound is
// passed. Safe to share between threads and processes, and against their sudden death.
class FolderCache {
 public:
  // It stays on disk while this object lives.
  struct Entry {
    Path path;
    bool was_cached = false;
    Fd lock;
  };
  using Handle = std::shared_ptr<const Entry>;

  // `folder` is an absolute path without symbolic links.
  FolderCache(Path folder, int64_t max_bytes)
      : folder_(std::move(folder)), max_bytes_(max_bytes), added_bytes_(max_bytes) {}

  // Calls `fill` with an empty folder, unless the entry exists or someone else is making it. If
  // `fill` fails, nothing is kept. `key` is a file name.
  absl::StatusOr<Handle> Get(std::string_view key,
                             absl::FunctionRef<absl::Status(const Path&)> fill,
                             const StopToken& stop);

 private:
  absl::Status Publish(const Path& draft, const Path& path);
  void Trim();

  const Path folder_;
  const int64_t max_bytes_;
  // Since the last trim.
  std::atomic<int64_t> added_bytes_;
};

}  // namespace assay

#endif  // SERVER_LANGUAGES_FOLDER_CACHE_H_
