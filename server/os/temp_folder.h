#ifndef SERVER_OS_TEMP_FOLDER_H_
#define SERVER_OS_TEMP_FOLDER_H_

#include <utility>

#include "server/os/file.h"

namespace assay {

// A new folder that is removed, with all in it, when this object is destroyed.
class TempFolder {
 public:
  static absl::StatusOr<TempFolder> Create(const Path& parent);

  TempFolder(TempFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  TempFolder& operator=(TempFolder&&) = delete;
  ~TempFolder() { RemoveTree(path_); }

  const Path& path() const { return path_; }

  // Does what it can, and follows no symbolic links.
  static void RemoveTree(const Path& path);

 private:
  explicit TempFolder(Path path) : path_(std::move(path)) {}

  Path path_;
};

}  // namespace assay

#endif  // SERVER_OS_TEMP_FOLDER_H_
