#include "server/problems/scan.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "server/problems/id.h"
#include "server/problems/package/load.h"
#include "server/problems/plugin/plugin.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr int kMaxDepth = 6;
// Each costs a look at every call.
constexpr size_t kMaxFolders = 10'000;

absl::Status Search(const Path& folder, int depth, Scan& scan) {
  if (scan.stamps.size() == kMaxFolders) {
    return absl::InvalidArgumentError(
        absl::StrCat(folder.native(), ": more than ", kMaxFolders, " folders hold no problem"));
  }
  scan.stamps.emplace_back(folder, FileStamp(folder));
  const absl::StatusOr<std::vector<Path>> entries = ListFolder(folder);
  if (!entries.ok()) return depth == 0 ? entries.status() : absl::OkStatus();
  for (const Path& entry : *entries) {
    if (entry.filename().native().starts_with('.')) continue;
    if (const std::optional<Format> format = FormatOf(entry)) {
      scan.problems[PackageId(entry, *format)].push_back(entry);
    } else if (depth == 0 && IsPlugin(entry)) {
      scan.problems[Printable(entry.stem().native())].push_back(entry);
    } else if (depth < kMaxDepth && IsFolder(entry)) {
      RETURN_IF_ERROR(Search(entry, depth + 1, scan));
    }
  }
  return absl::OkStatus();
}

// The collection has nearly every BOJ problem, and the fewest tests for each.
void PreferAnyToTheCollection(std::vector<Path>& paths) {
  const auto is_from_it = [](const Path& path) { return FormatOf(path) == Format::kTestcaseAc; };
  if (paths.size() > 1 && !std::ranges::all_of(paths, is_from_it)) std::erase_if(paths, is_from_it);
}

}  // namespace

bool Scan::IsCurrent() const {
  return std::ranges::all_of(stamps,
                             [](auto& seen) { return FileStamp(seen.first) == seen.second; });
}

absl::StatusOr<Scan> ScanFolders(std::span<const Path> folders) {
  Scan scan;
  for (const Path& folder : folders) {
    if (const std::optional<Format> format = FormatOf(folder)) {
      scan.problems[PackageId(folder, *format)].push_back(folder);
    } else if (const absl::Status searched = Search(folder, 0, scan); !searched.ok()) {
      return InContext("problem folder", searched);
    }
  }
  for (auto& [id, paths] : scan.problems) PreferAnyToTheCollection(paths);
  return scan;
}

absl::StatusOr<std::string> IdOfProblemAt(const Path& path) {
  if (FileStamp(path).empty()) return absl::NotFoundError(path.native() + " does not exist");
  if (const std::optional<Format> format = FormatOf(path)) return PackageId(path, *format);
  if (!IsPlugin(path)) {
    return absl::InvalidArgumentError(
        path.native() +
        " is not a plugin, which is an executable, nor a package, which is a zip "
        "file or a folder with problem.yaml, problem.xml or metadata.yaml");
  }
  RETURN_IF_ERROR(CheckProblemId(path.stem().native()));
  return path.stem();
}

}  // namespace assay
