#include "server/cache/folder_cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/os/temp_folder.h"
#include "server/os/tree.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// Counting each entry as at least this bounds their number too.
constexpr int64_t kLeastBytes = kMiB / 4;

int64_t SizeOf(const Path& folder) {
  int64_t bytes = kLeastBytes;
  for (const Path& file : ListTree(folder).value_or(std::vector<Path>())) {
    bytes += FileSize(folder / file);
  }
  return bytes;
}

// An entry has its content in one folder, and beside that the number of files in it.
constexpr const char* kContent = "content";
constexpr const char* kFileCount = "file-count";

Path RealPath(const Path& folder) {
  std::error_code error;
  const Path real = fs::weakly_canonical(fs::absolute(folder, error), error);
  return error ? folder : real;
}

// Renames the entry first, so that nobody finds it half deleted.
void RemoveEntry(const Path& root) {
  const Path removed = root.native() + ".gone";
  TempFolder::RemoveTree(removed);
  if (std::rename(root.c_str(), removed.c_str()) == 0) TempFolder::RemoveTree(removed);
}

absl::Status FillDraft(const Path& draft, absl::FunctionRef<absl::Status(const Path&)> fill) {
  // The count is created first, so that a deletion which takes any content takes it too.
  ASSIGN_OR_RETURN(const Fd count, OpenFile(draft / kFileCount, O_WRONLY | O_CREAT));
  RETURN_IF_ERROR(MakeFolder(draft / kContent));
  const absl::Status filled = fill(draft / kContent);
  if (!IsSameFile(count, draft / kFileCount)) {
    return absl::AbortedError("the cache was deleted while it was being written");
  }
  RETURN_IF_ERROR(filled);
  ASSIGN_OR_RETURN(const std::vector<Path> files, ListTree(draft / kContent));
  RETURN_IF_ERROR(WriteAll(count.get(), absl::StrCat(files.size())));
  // After a power cut, a program that had lost its bytes would be a runtime error. A lost count
  // only has the entry made again.
  return SyncTree(draft / kContent);
}

}  // namespace

bool FolderCache::Entry::IsIntact() const {
  const Path root = path.parent_path();
  const absl::StatusOr<std::vector<Path>> files = ListTree(path);
  return files.ok() &&
         ReadFile(root / kFileCount, 20).value_or("") == absl::StrCat(files->size()) &&
         IsSameFile(lock, root);
}

FolderCache::FolderCache(const Path& folder, int64_t max_bytes)
    : folder_(RealPath(folder)), max_bytes_(max_bytes), added_bytes_(max_bytes) {}

absl::StatusOr<FolderCache::Handle> FolderCache::Get(
    std::string_view key, absl::FunctionRef<absl::Status(const Path&)> fill,
    const StopToken& stop) {
  // Release 1.0 names its entries by the bare key, and lays them out differently.
  const Path root = folder_ / absl::StrCat(key, ".entry");
  const Path draft = root.native() + ".draft";
  while (true) {
    if (Fd lock = TryLockFolder(root, LOCK_SH); lock.valid()) {
      futimens(lock.get(), nullptr);
      auto entry = std::make_shared<Entry>(root / kContent, true, std::move(lock));
      if (entry->IsIntact()) return entry;
      if (IsSameFile(entry->lock, root)) RemoveEntry(root);
      if (IsSameFile(entry->lock, root))
        return absl::InternalError("cannot clear " + root.native());
    }
    RETURN_IF_ERROR(MakeFolder(draft));
    Fd lock = TryLockFolder(draft, LOCK_EX);
    if (!lock.valid()) {
      RETURN_IF_ERROR(stop.Check());
      absl::SleepFor(StopToken::kPollInterval);
      continue;
    }
    // Another caller has just finished the entry, or died and left its draft.
    if (std::error_code error; IsFolder(root) || !fs::is_empty(draft, error)) {
      TempFolder::RemoveTree(draft);
      if (IsSameFile(lock, draft)) return absl::InternalError("cannot clear " + draft.native());
      continue;
    }
    absl::Status status = FillDraft(draft, fill);
    // The shared lock comes before the rename, so that the entry cannot be trimmed in between.
    if (status.ok() &&
        (flock(lock.get(), LOCK_SH) != 0 || std::rename(draft.c_str(), root.c_str()) != 0)) {
      status = SystemError(errno, root.native());
    }
    if (!status.ok()) {
      if (IsSameFile(lock, draft)) TempFolder::RemoveTree(draft);
      return status;
    }
    added_bytes_ += SizeOf(root);
    if (added_bytes_ > max_bytes_ / 16) Trim();
    return std::make_shared<Entry>(root / kContent, false, std::move(lock));
  }
}

absl::StatusOr<Content> FolderCache::GetText(std::string_view key,
                                             absl::FunctionRef<absl::StatusOr<std::string>()> make,
                                             const StopToken& stop) {
  const auto fill = [&](const Path& folder) {
    ASSIGN_OR_RETURN(const std::string text, make());
    return WriteFile(folder / "text", text);
  };
  ASSIGN_OR_RETURN(const Handle entry, Get(key, fill, stop));
  return Content::File(entry->path / "text", entry);
}

bool FolderCache::RemoveIf(absl::FunctionRef<bool(const Path& entry)> is_chosen) {
  bool has_removed_all = true;
  for (const Path& path : EntriesOf(folder_)) {
    if (!is_chosen(path)) continue;
    if (const Fd unused = TryLockFolder(path, LOCK_EX); unused.valid()) RemoveEntry(path);
    has_removed_all &= !IsFolder(path);
  }
  return has_removed_all;
}

fs::file_time_type FolderCache::FillTime(const Path& entry) {
  std::error_code unknown;
  return fs::last_write_time(entry / kContent, unknown);
}

void FolderCache::Trim() {
  added_bytes_ = 0;
  std::vector<std::pair<fs::file_time_type, Path>> by_use;
  std::error_code ignored;
  for (Path& path : EntriesOf(folder_)) {
    by_use.emplace_back(fs::last_write_time(path, ignored), std::move(path));
  }
  std::ranges::sort(by_use, std::greater());
  int64_t total = 0;
  for (const auto& [time, path] : by_use) {
    // The sixteenth is room for what comes before the next trim.
    total += SizeOf(path);
    if (total <= max_bytes_ / 16 * 15) continue;
    if (const Fd unused = TryLockFolder(path, LOCK_EX); unused.valid()) RemoveEntry(path);
  }
}

}  // namespace assay
