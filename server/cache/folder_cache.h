#ifndef SERVER_CACHE_FOLDER_CACHE_H_
#define SERVER_CACHE_FOLDER_CACHE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/text/content.h"

namespace assay {

// Folders that are costly to fill, kept by key. Those unused for longest go when the size bound is
// passed. Safe to share between threads and processes, against their sudden death, and against
// being deleted while in use.
class FolderCache {
 public:
  // The cache does not remove it while this object lives.
  struct Entry {
    // False once someone else has deleted any of its files. Get then makes it anew.
    bool IsIntact() const;

    Path path;
    bool was_cached = false;
    Fd lock;
  };
  using Handle = std::shared_ptr<const Entry>;

  // Nothing is created before the first use.
  FolderCache(const Path& folder, int64_t max_bytes);

  // Calls `fill` with an empty folder, unless the entry exists or someone else is making it. If
  // `fill` fails, nothing is kept. `key` is a file name. Paths are absolute and without links.
  absl::StatusOr<Handle> Get(std::string_view key,
                             absl::FunctionRef<absl::Status(const Path&)> fill,
                             const StopToken& stop);

  // For an entry that is one text, which `make` gives.
  absl::StatusOr<Content> GetText(std::string_view key,
                                  absl::FunctionRef<absl::StatusOr<std::string>()> make,
                                  const StopToken& stop);

  // Removes the chosen entries, but for those in use. Returns whether that was all of them.
  bool RemoveIf(absl::FunctionRef<bool(const Path& entry)> is_chosen);
  // When such an entry's content was written, or the earliest time if that is unknown.
  static std::filesystem::file_time_type FillTime(const Path& entry);

 private:
  void Trim();

  const Path folder_;
  const int64_t max_bytes_;
  // Since the last trim.
  std::atomic<int64_t> added_bytes_;
};

}  // namespace assay

#endif  // SERVER_CACHE_FOLDER_CACHE_H_
