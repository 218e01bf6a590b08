#include "server/problems/catalog.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/memory/memory.h"
#include "server/problems/id.h"
#include "server/problems/plugin/plugin.h"
#include "server/text/escape.h"
#include "server/text/suggest.h"

namespace assay {
namespace {

absl::Status CheckUnique(std::string_view id, const std::vector<Path>& paths) {
  if (paths.size() == 1) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat("two problems have the id ", id, ": ",
                                                    paths[0].native(), " and ", paths[1].native(),
                                                    "; rename or remove one"));
}

}  // namespace

Catalog::Catalog(Options options)
    : options_(std::move(options)), janitor_(options_.idle_time / 4, [this] { ReleaseIdle(); }) {}

absl::StatusOr<std::unique_ptr<Catalog>> Catalog::Open(Options options) {
  auto catalog = absl::WrapUnique(new Catalog(std::move(options)));
  const absl::MutexLock lock(catalog->mutex_);
  RETURN_IF_ERROR(catalog->RescanIfChanged());
  for (const auto& [id, entry] : catalog->entries_) RETURN_IF_ERROR(CheckUnique(id, entry.paths));
  return catalog;
}

absl::StatusOr<std::string> Catalog::Add(const Path& path) {
  if (FileStamp(path).empty()) return absl::NotFoundError(path.native() + " does not exist");
  if (!IsPlugin(path)) {
    return absl::InvalidArgumentError(path.native() + " is not a plugin: it is not an executable");
  }
  const std::string id = path.stem();
  RETURN_IF_ERROR(CheckProblemId(id));
  const absl::MutexLock lock(mutex_);
  entries_[id] = {.paths = {path}, .added_by_path = true};
  return id;
}

std::vector<std::string> Catalog::Ids() {
  const absl::MutexLock lock(mutex_);
  RescanIfChanged().IgnoreError();  // What was found before still stands.
  const auto ids = std::views::keys(entries_);
  return {ids.begin(), ids.end()};
}

absl::StatusOr<std::shared_ptr<Problem>> Catalog::Find(std::string_view id, const StopToken& stop) {
  return Load(id, Retry::kYes, stop);
}

absl::StatusOr<v1::Problem> Catalog::Describe(std::string_view id, const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, Load(id, Retry::kNo, stop));
  return problem->description();
}

absl::Status Catalog::RescanIfChanged() {
  std::string stamps;
  for (const Path& folder : options_.folders) absl::StrAppend(&stamps, FileStamp(folder), ";");
  if (stamps == folder_stamps_) return absl::OkStatus();

  std::map<std::string, Entry, std::less<>> found;
  for (const Path& folder : options_.folders) {
    ASSIGN_OR_RETURN(const std::vector<Path> files,
                     InContext("problem folder", ListFolder(folder)));
    for (const Path& file : files) {
      if (IsPlugin(file)) found[Printable(file.stem().native())].paths.push_back(file);
    }
  }
  for (auto& [id, old] : entries_) {
    if (old.added_by_path || (found.contains(id) && found[id].paths == old.paths)) {
      found[id] = std::move(old);
    }
  }
  entries_ = std::move(found);
  folder_stamps_ = stamps;
  return absl::OkStatus();
}

absl::StatusOr<Catalog::Entry> Catalog::CopyEntry(std::string_view id) {
  if (id.empty()) return absl::InvalidArgumentError("no problem id was given");
  {
    const absl::MutexLock lock(mutex_);
    RescanIfChanged().IgnoreError();
    if (const auto entry = entries_.find(id); entry != entries_.end()) return entry->second;
  }
  return absl::NotFoundError(absl::StrCat("unknown problem ", Quote(id), DidYouMean(id, Ids())));
}

Catalog::Loaded Catalog::Load(std::string_view id, Retry retry, const StopToken& stop) {
  ASSIGN_OR_RETURN(const Entry entry, CopyEntry(id));
  RETURN_IF_ERROR(CheckUnique(id, entry.paths));
  const std::string stamp = FileStamp(entry.paths[0]);
  if (!stamp.empty() && stamp == entry.stamp && (entry.loaded.ok() || retry == Retry::kNo)) {
    return entry.loaded;
  }

  // Loading can be slow, so it holds no lock. Two callers may both load, which is harmless.
  RETURN_IF_ERROR(CheckProblemId(id));
  Loaded loaded = LoadPlugin(id, entry.paths[0], options_.plugin_limits, stop);
  RETURN_IF_ERROR(stop.Check());

  const absl::MutexLock lock(mutex_);
  if (const auto current = entries_.find(id); current != entries_.end()) {
    if (current->second.stamp == stamp && current->second.loaded.ok())
      return current->second.loaded;
    current->second.stamp = stamp;
    current->second.loaded = loaded;
  }
  return loaded;
}

void Catalog::ReleaseIdle() {
  std::vector<std::shared_ptr<Problem>> loaded;
  {
    const absl::MutexLock lock(mutex_);
    for (const auto& [id, entry] : entries_) {
      if (entry.loaded.ok()) loaded.push_back(*entry.loaded);
    }
  }
  for (const std::shared_ptr<Problem>& problem : loaded) problem->ReleaseIdle(options_.idle_time);
}

}  // namespace assay
