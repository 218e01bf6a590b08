#include "server/languages/folder_cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <vector>

#include "absl/time/clock.h"
#include "server/os/temp_folder.h"
#include "server/os/tree.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// Counting each entry as at least this bounds their number too.
constexpr int64_t kLeastBytes = kMiB / 4;

// Never waits. Invalid if the folder is missing, is held otherwise, or was removed meanwhile.
Fd TryLock(const Path& folder, int kind) {
  Fd fd = OpenFile(folder, O_RDONLY | O_DIRECTORY).value_or(Fd());
  struct stat held{};
  struct stat named{};
  const bool locked = flock(fd.get(), kind | LOCK_NB) == 0 && fstat(fd.get(), &held) == 0 &&
                      stat(folder.c_str(), &named) == 0 && held.st_ino == named.st_ino;
  return locked ? std::move(fd) : Fd();
}

int64_t SizeOf(const Path& folder) {
  int64_t bytes = kLeastBytes;
  for (const Path& file : ListTree(folder).value_or(std::vector<Path>())) {
    bytes += FileSize(folder / file);
  }
  return bytes;
}

}  // namespace

absl::StatusOr<FolderCache::Handle> FolderCache::Get(
    std::string_view key, absl::FunctionRef<absl::Status(const Path&)> fill,
    const StopToken& stop) {
  const Path path = folder_ / key;
  const Path draft = path.native() + ".draft";
  while (true) {
    if (Fd lock = TryLock(path, LOCK_SH); lock.valid()) {
      futimens(lock.get(), nullptr);
      return std::make_shared<Entry>(path, true, std::move(lock));
    }
    RETURN_IF_ERROR(MakeFolder(draft));
    Fd lock = TryLock(draft, LOCK_EX);
    if (!lock.valid()) {
      RETURN_IF_ERROR(stop.Check());
      absl::SleepFor(StopToken::kPollInterval);
      continue;
    }
    // Someone else has just finished, or died at work.
    if (std::error_code error; IsFolder(path) || !fs::is_empty(draft, error)) {
      TempFolder::RemoveTree(draft);
      if (IsFolder(draft) && !fs::is_empty(draft, error)) {
        return absl::InternalError("cannot clear " + draft.native());
      }
      continue;
    }
    absl::Status status = fill(draft);
    // Shared before it has its name, so that it cannot be trimmed in between.
    if (status.ok() && flock(lock.get(), LOCK_SH) == 0) status = Publish(draft, path);
    if (status.ok()) return std::make_shared<Entry>(path, false, std::move(lock));
    TempFolder::RemoveTree(draft);
    return status;
  }
}

absl::Status FolderCache::Publish(const Path& draft, const Path& path) {
  // After a power cut, a program that had lost its bytes would be a runtime error.
  ASSIGN_OR_RETURN(const std::vector<Path> files, ListTree(draft));
  for (const Path& file : files) RETURN_IF_ERROR(SyncPath(draft / file));
  if (std::rename(draft.c_str(), path.c_str()) != 0)
    return absl::ErrnoToStatus(errno, path.native());
  added_bytes_ += SizeOf(path);
  if (added_bytes_ > max_bytes_ / 16) Trim();
  return absl::OkStatus();
}

void FolderCache::Trim() {
  added_bytes_ = 0;
  std::vector<std::pair<fs::file_time_type, Path>> by_use;
  std::error_code ignored;
  for (Path& path : ListFolder(folder_).value_or(std::vector<Path>())) {
    by_use.emplace_back(fs::last_write_time(path, ignored), std::move(path));
  }
  std::ranges::sort(by_use, std::greater());
  int64_t total = 0;
  for (const auto& [time, path] : by_use) {
    // The sixteenth is room for what comes before the next trim.
    total += SizeOf(path);
    if (total <= max_bytes_ / 16 * 15) continue;
    const Fd unused = TryLock(path, LOCK_EX);
    const Path doomed = path.native() + ".gone";  // Half an entry must never have its name.
    if (unused.valid() && std::rename(path.c_str(), doomed.c_str()) == 0) {
      TempFolder::RemoveTree(doomed);
    }
  }
}

}  // namespace assay
