#include "server/os/tree.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace assay {

namespace fs = std::filesystem;

absl::StatusOr<std::vector<Path>> ListTree(const Path& folder, size_t max_path_bytes) {
  std::vector<Path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    Path name = entry->path().lexically_relative(folder);
    if (name.native().size() > max_path_bytes) return absl::OutOfRangeError("a path is too long");
    if (std::error_code gone; fs::is_regular_file(entry->symlink_status(gone))) {
      files.push_back(std::move(name));
    }
  }
  RETURN_IF_ERROR(SystemError(error.value(), folder.native()));
  std::ranges::sort(files);
  return files;
}

absl::Status CopyTree(const Path& from, const Path& to, int64_t max_bytes) {
  ASSIGN_OR_RETURN(const std::vector<Path> files, ListTree(from));
  return CopyFiles(from, files, to, max_bytes);
}

absl::Status CopyFiles(const Path& from, const std::vector<Path>& files, const Path& to,
                       int64_t max_bytes) {
  for (const Path& file : files) {
    max_bytes -= FileSize(from / file);
    if (max_bytes < 0) return absl::OutOfRangeError("the files are too large");
    RETURN_IF_ERROR(MakeFolder((to / file).parent_path()));
    // The permissions come along, and a program must not leave a set-user-id file on the host.
    std::error_code error;
    fs::permissions(from / file, fs::perms::owner_read | fs::perms::owner_write, error);
    if (!error) fs::copy_file(from / file, to / file, fs::copy_options::overwrite_existing, error);
    RETURN_IF_ERROR(SystemError(error.value(), (to / file).native()));
  }
  return absl::OkStatus();
}

absl::Status SyncTree(const Path& folder) {
  constexpr size_t kFewFiles = 16;
  ASSIGN_OR_RETURN(const std::vector<Path> files, ListTree(folder));
  if (files.size() > kFewFiles) {  // One flush of the file system is quicker than so many.
    ASSIGN_OR_RETURN(const Fd any, OpenFile(folder, O_RDONLY));
    return SystemError(syncfs(any.get()) == 0 ? 0 : errno, folder.native());
  }
  for (const Path& file : files) RETURN_IF_ERROR(SyncPath(folder / file));
  return absl::OkStatus();
}

absl::Status ShareTree(const Path& folder) {
  const auto share = [](const Path& path) {
    return SystemError(chmod(path.c_str(), 0755) == 0 ? 0 : errno, path.native());
  };
  ASSIGN_OR_RETURN(const std::vector<Path> files, ListTree(folder));
  for (const Path& file : files) {
    for (Path part = file; !part.empty(); part = part.parent_path()) {
      RETURN_IF_ERROR(share(folder / part));
    }
  }
  return share(folder);
}

}  // namespace assay
