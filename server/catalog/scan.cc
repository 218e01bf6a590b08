#include "server/catalog/scan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace assay {
namespace {

constexpr int kMaxDepth = 6;
// Each of them is examined whenever an unknown id is looked up.
constexpr size_t kMaxFolders = 10'000;

// Returns whether it found any problem.
absl::StatusOr<bool> Search(const Loaders& loaders, const Path& path, int depth, Scan& scan) {
  const std::optional<ProblemSource> source = Recognise(loaders, path, depth);
  if (source && !source->is_guess()) {
    scan.problems[source->match.id].push_back(*source);
    return true;
  }
  if (depth > 0 && (depth > kMaxDepth || !IsFolder(path))) return false;
  if (scan.stamps.size() == kMaxFolders) {
    return absl::InvalidArgumentError(
        absl::StrCat(path.native(), ": more than ", kMaxFolders, " folders hold no problem"));
  }
  scan.stamps.emplace_back(path, FileStamp(path));
  const absl::StatusOr<std::vector<Path>> entries = ListFolder(path);
  if (!entries.ok()) return depth == 0 ? entries.status() : absl::StatusOr<bool>(false);
  bool has_any = false;
  for (const Path& entry : *entries) {
    if (entry.filename().native().starts_with('.')) continue;
    ASSIGN_OR_RETURN(const bool has_some, Search(loaders, entry, depth + 1, scan));
    has_any |= has_some;
  }
  if (has_any || !source || depth == 0) return has_any;
  scan.problems[source->match.id].push_back(*source);
  return true;
}

void KeepMostCertain(std::vector<ProblemSource>& sources) {
  const auto certainty = [](const ProblemSource& source) { return source.match.certainty; };
  const auto best = certainty(std::ranges::min(sources, {}, certainty));
  std::erase_if(sources, [&](const ProblemSource& source) { return certainty(source) != best; });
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
    RETURN_IF_ERROR(InContext("problem folder", Search(loaders, folder, 0, scan).status()));
  }
  for (auto& [id, sources] : scan.problems) KeepMostCertain(sources);
  return scan;
}

}  // namespace assay
