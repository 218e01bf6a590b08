#include "server/languages/built_tree.h"

#include <filesystem>
#include <system_error>
#include <vector>

#include "server/os/temp_folder.h"
#include "server/os/tree.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// What each file, link or folder counts as at least, which bounds their number.
constexpr int64_t kEntryBytes = 4096;
// Well below what the host takes, whatever the cache's own path.
constexpr size_t kLongestBuiltPath = 1024;
constexpr auto kSharedMode = static_cast<fs::perms>(0755);

Path MovedTarget(const Path& target) {
  if (!target.native().starts_with("/tmp/") && target != "/tmp") return target;
  return "/program" + target.native().substr(std::string_view("/tmp").size());
}

// Makes a folder empty, and passes over special files.
std::error_code CopyBuiltEntry(const Path& from, const Path& to, fs::file_type type) {
  std::error_code error;
  if (type == fs::file_type::symlink) {
    const Path target = fs::read_symlink(from, error);
    if (!error) fs::create_symlink(MovedTarget(target), to, error);
  } else if (type == fs::file_type::directory || type == fs::file_type::regular) {
    // The build may have made it unreadable, or set-user-id, which a copy would inherit.
    fs::permissions(from, kSharedMode, error);
    if (!error && type == fs::file_type::directory) fs::create_directory(to, error);
    if (!error && type == fs::file_type::regular) fs::copy_file(from, to, error);
    if (!error) fs::permissions(to, kSharedMode, error);
  }
  return error;
}

}  // namespace

absl::Status CopyBuiltTree(const Path& from, const Path& to, int64_t max_bytes) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(from, error), end; !error && entry != end;
       entry.increment(error)) {
    const Path name = entry->path().lexically_relative(from);
    const fs::file_type type = entry->symlink_status(error).type();
    RETURN_IF_ERROR(SystemError(error.value(), entry->path().native()));
    max_bytes -= kEntryBytes + (type == fs::file_type::regular ? FileSize(entry->path()) : 0);
    if (max_bytes < 0 || name.native().size() > kLongestBuiltPath) {
      return absl::OutOfRangeError("the files are too large");
    }
    RETURN_IF_ERROR(
        SystemError(CopyBuiltEntry(entry->path(), to / name, type).value(), (to / name).native()));
  }
  return SystemError(error.value(), from.native());
}

absl::Status CopyCompiledFiles(const Path& from, const Path& to, const std::set<std::string>& names,
                               int64_t max_bytes) {
  ASSIGN_OR_RETURN(std::vector<Path> files, ListTree(from, kLongestBuiltPath));
  if (!names.empty()) std::erase_if(files, [&](const Path& file) { return !names.contains(file); });
  for (const Path& file : files) {
    if (IsFolder(to / file)) TempFolder::RemoveTree(to / file);
    for (Path folder = file.parent_path(); !folder.empty(); folder = folder.parent_path()) {
      if (IsFile(to / folder)) TempFolder::RemoveTree(to / folder);
    }
  }
  return CopyFiles(from, files, to, max_bytes);
}

}  // namespace assay
