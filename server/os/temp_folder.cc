#include "server/os/temp_folder.h"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

namespace assay {

absl::StatusOr<TempFolder> TempFolder::Create(const Path& parent) {
  std::string name = parent / "assay-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    return absl::ErrnoToStatus(errno, "cannot create a folder in " + parent.native());
  }
  return TempFolder(name);
}

void TempFolder::RemoveTree(const Path& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace assay
