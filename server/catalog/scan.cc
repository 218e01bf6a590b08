#include "server/catalog/scan.h"

#include <algorithm>

namespace assay {
namespace {

constexpr int kMaxDepth = 6;
// Each of them is examined whenever an unknown id is looked up.
constexpr size_t kMaxFolders = 10'000;

absl::Status Search(const Loaders& loaders, const Path& path, int depth, Scan& scan) {
  if (std::optional<ProblemSource> source = Recognise(loaders, path, depth)) {
    scan.problems[source->match.id].push_back(*source);
    return absl::OkStatus();
  }
  if (depth > 0 && (depth > kMaxDepth || !IsFolder(path))) return absl::OkStatus();
  if (scan.stamps.size() == kMaxFolders) {
    return absl::InvalidArgumentError(
        absl::StrCat(path.native(), ": more than ", kMaxFolders, " folders hold no problem"));
  }
  scan.stamps.emplace_back(path, FileStamp(path));
  const absl::StatusOr<std::vector<Path>> entries = ListFolder(path);
  if (!entries.ok()) return depth == 0 ? entries.status() : absl::OkStatus();
  for (const Path& entry : *entries) {
    if (entry.filename().native().starts_with('.')) continue;
    RETURN_IF_ERROR(Search(loaders, entry, depth + 1, scan));
  }
  return absl::OkStatus();
}

void DropFallbacks(std::vector<ProblemSource>& sources) {
  const auto is_fallback = [](const ProblemSource& source) { return source.match.is_fallback; };
  if (!std::ranges::all_of(sources, is_fallback)) std::erase_if(sources, is_fallback);
}

}  // namespace

bool Scan::IsCurrent() const {
  return std::ranges::all_of(stamps,
                             [](auto& seen) { return FileStamp(seen.first) == seen.second; });
}

std::optional<ProblemSource> Recognise(const Loaders& loaders, const Path& path, int depth) {
  for (const std::unique_ptr<TaskLoader>& loader : loaders) {
    if (std::optional<TaskLoader::Match> match = loader->Recognise(path, depth)) {
      return ProblemSource{.path = path, .loader = loader.get(), .match = *std::move(match)};
    }
  }
  return std::nullopt;
}

absl::StatusOr<Scan> ScanFolders(const Loaders& loaders, std::span<const Path> folders) {
  Scan scan;
  for (const Path& folder : folders) {
    RETURN_IF_ERROR(InContext("problem folder", Search(loaders, folder, 0, scan)));
  }
  for (auto& [id, sources] : scan.problems) DropFallbacks(sources);
  return scan;
}

}  // namespace assay
