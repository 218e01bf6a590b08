// Folders with all that is in them. Symbolic links and special files are passed over.

#ifndef SERVER_OS_TREE_H_
#define SERVER_OS_TREE_H_

#include <cstdint>
#include <vector>

#include "server/os/file.h"

namespace assay {

// The regular files, relative to `folder`, in order. A longer path than `max_path_bytes` is
// OUT_OF_RANGE.
absl::StatusOr<std::vector<Path>> ListTree(const Path& folder, size_t max_path_bytes = SIZE_MAX);

// Copies the regular files. More than `max_bytes` is OUT_OF_RANGE.
absl::Status CopyTree(const Path& from, const Path& to, int64_t max_bytes);
// The same for some of those that ListTree gives.
absl::Status CopyFiles(const Path& from, const std::vector<Path>& files, const Path& to,
                       int64_t max_bytes);

// Waits until the content of all its files is on disk.
absl::Status SyncTree(const Path& folder);

// Lets every user read and run what is in `folder`, whatever the umask.
absl::Status ShareTree(const Path& folder);

}  // namespace assay

#endif  // SERVER_OS_TREE_H_
