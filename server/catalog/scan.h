// Finds problems in folders, without loading any.

#ifndef SERVER_CATALOG_SCAN_H_
#define SERVER_CATALOG_SCAN_H_

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/os/file.h"
#include "server/task/loader.h"

namespace assay {

using Loaders = std::vector<std::unique_ptr<TaskLoader>>;

// Where a problem's files are, and what loads them.
struct ProblemSource {
  Path path;
  const TaskLoader* loader = nullptr;
  TaskLoader::Match match;

  bool is_guess() const { return match.certainty == TaskLoader::Match::Certainty::kGuess; }
  bool operator==(const ProblemSource& other) const {
    return path == other.path && loader == other.loader;
  }
};

struct Scan {
  // The sources that claim each id. More than one is a conflict.
  std::map<std::string, std::vector<ProblemSource>> problems;
  // The FileStamp of each folder that was searched. While they stay, so does the result.
  std::vector<std::pair<Path, std::string>> stamps;

  bool IsCurrent() const;
};

// Asks the loaders in order. `depth` is that of TaskLoader::Recognise.
std::optional<ProblemSource> Recognise(const Loaders& loaders, const Path& path, int depth = 0);

// Looks up to six folders down.
absl::StatusOr<Scan> ScanFolders(const Loaders& loaders, std::span<const Path> folders);

}  // namespace assay

#endif  // SERVER_CATALOG_SCAN_H_
