// Finds problems in folders, without loading any.

#ifndef SERVER_PROBLEMS_SCAN_H_
#define SERVER_PROBLEMS_SCAN_H_

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/os/file.h"

namespace assay {

struct Scan {
  // The paths that claim each id. More than one is a conflict.
  std::map<std::string, std::vector<Path>> problems;
  // The FileStamp of each folder that was searched. While they stay, so does the result.
  std::vector<std::pair<Path, std::string>> stamps;

  bool IsCurrent() const;
};

// Plugins lie directly in a folder, and packages up to six folders down.
absl::StatusOr<Scan> ScanFolders(std::span<const Path> folders);

// The id of the plugin or package at `path`, or INVALID_ARGUMENT if it is neither.
absl::StatusOr<std::string> IdOfProblemAt(const Path& path);

}  // namespace assay

#endif  // SERVER_PROBLEMS_SCAN_H_
