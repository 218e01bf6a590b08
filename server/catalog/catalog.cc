#include "server/catalog/catalog.h"

#include <fcntl.h>

#include <filesystem>
#include <optional>
#include <ranges>
#include <system_error>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/catalog/stored_edits.h"
#include "server/task/id.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/text/suggest.h"

namespace assay {
namespace {

absl::Status CheckUnique(std::string_view id, const std::vector<ProblemSource>& sources) {
  if (sources.size() == 1) return absl::OkStatus();
  return WithFault(Fault::kProblem,
                   absl::FailedPreconditionError(
                       absl::StrCat("two problems have the id ", id, ": ", sources[0].path.native(),
                                    " and ", sources[1].path.native(), "; rename or remove one")));
}

absl::StatusOr<v1::Problem> Summarise(const absl::StatusOr<TaskPtr>& task) {
  RETURN_IF_ERROR(task.status());
  v1::Problem cleared = (*task)->description;
  cleared.clear_summary();
  cleared.clear_samples();
  cleared.clear_tests();
  return v1::Problem(cleared);  // Cleared fields keep their memory, except in a copy.
}

}  // namespace

Catalog::Catalog(Options options, Loaders loaders, FileStore& files)
    : options_(std::move(options)),
      loaders_(std::move(loaders)),
      files_(files),
      releaser_(options_.idle_time / 4, [this] { ReleaseIdle(); }) {}

absl::StatusOr<std::unique_ptr<Catalog>> Catalog::Open(Options options, Loaders loaders,
                                                       FileStore& files) {
  options.folders.push_back(files.catalog_folder() / FileStore::kPackages);
  RETURN_IF_ERROR(MakeFolder(options.folders.back()));
  auto catalog = absl::WrapUnique(new Catalog(std::move(options), std::move(loaders), files));
  Catalog& self = *catalog;
  const absl::MutexLock lock(self.mutex_);
  RETURN_IF_ERROR(self.Rescan());
  for (const auto& [id, entry] : self.entries_) {
    if (!entry.sources[0].is_guess()) RETURN_IF_ERROR(CheckUnique(id, entry.sources));
  }
  return catalog;
}

absl::StatusOr<std::string> Catalog::Add(const Path& path) {
  if (FileStamp(path).empty()) return absl::NotFoundError(path.native() + " does not exist");
  const std::optional<ProblemSource> source = Recognise(loaders_, path);
  if (!source) {
    return absl::InvalidArgumentError(path.native() +
                                      " is not a plugin, which is an executable, nor a package or "
                                      "tests, which are a zip file or a folder");
  }
  std::string id = source->match.id;
  RETURN_IF_ERROR(CheckProblemId(id));
  std::error_code error;
  const Path whole = std::filesystem::canonical(path, error);
  const absl::MutexLock lock(mutex_);
  const auto known = entries_.find(id);
  if (known != entries_.end() &&
      std::filesystem::equivalent(known->second.sources[0].path, path, error)) {
    return id;
  }
  const auto claim = [&] {
    std::filesystem::create_symlink(whole, PathLink(id), error);
    return std::filesystem::read_symlink(PathLink(id), error) == whole;
  };
  RETURN_IF_ERROR(MakeFolder(PathLink(id).parent_path()));
  if (known != entries_.end() || !claim()) {
    id = absl::StrCat(id.substr(0, 90), "-", Sha256().Add(whole.native()).Finish().substr(0, 6));
    claim();
  }
  options_.hide(path);
  entries_[id] = {.sources = {*source}, .added_by_path = true};
  return id;
}

absl::StatusOr<std::vector<std::string>> Catalog::Ids(const StopToken& stop) {
  RETURN_IF_ERROR(files_.SyncAllProblems(stop));
  return LocalIds();
}

absl::StatusOr<TaskPtr> Catalog::Find(std::string_view id, const StopToken& stop) {
  RETURN_IF_ERROR(files_.SyncProblem(id, stop));
  return FindLocal(id, stop);
}

TaskPtr Catalog::FindLocal(std::string_view id, std::string_view revision, const StopToken& stop) {
  TaskPtr task = FindLocal(id, stop).value_or(nullptr);
  return task != nullptr && task->revision() == revision ? task : nullptr;
}

absl::StatusOr<v1::Problem> Catalog::Summary(std::string_view id, const StopToken& stop) {
  ASSIGN_OR_RETURN(const ProblemSource source, SourceOf(id));
  const std::string stamp = StampOf(id, source);
  {
    const absl::MutexLock lock(mutex_);
    if (const auto found = entries_.find(id); found != entries_.end()) {
      const Entry& entry = found->second;
      // A failure expires, because its cause may lie outside the problem's files.
      const bool is_fresh =
          entry.summary.ok() || absl::Now() - entry.summarised < options_.idle_time;
      if (entry.stamp == stamp && is_fresh) return entry.summary;
    }
  }
  return Summarise(Load(id, source, stamp, stop));
}

bool Catalog::IsHidden(std::string_view id) const {
  return CheckProblemId(id).ok() && StoredEdits::IsHidden(EditsFolder(id));
}

absl::StatusOr<Bundle> Catalog::BundleOf(std::string_view id) {
  ASSIGN_OR_RETURN(const ProblemSource source, SourceOf(id));
  return BlameProblem(id, source.loader->ListBundle(source.path));
}

Path Catalog::EditsFolder(std::string_view id) const {
  return files_.catalog_folder() / FileStore::AddedTestsOf(id);
}

std::vector<std::string> Catalog::LocalIds() {
  const absl::MutexLock lock(mutex_);
  RescanIfChanged();
  const auto ids = std::views::keys(entries_);
  return {ids.begin(), ids.end()};
}

absl::Status Catalog::Rescan() {
  ASSIGN_OR_RETURN(scan_, ScanFolders(loaders_, options_.folders));
  std::map<std::string, Entry, std::less<>> found;
  for (auto& [id, sources] : std::exchange(scan_.problems, {}))
    found[id].sources = std::move(sources);
  for (auto& [id, old] : entries_) {
    if (old.added_by_path || (found.contains(id) && found[id].sources == old.sources)) {
      found[id] = std::move(old);
    }
  }
  entries_ = std::move(found);
  return absl::OkStatus();
}

void Catalog::RescanIfChanged() {
  if (!scan_.IsCurrent()) Rescan().IgnoreError();  // What was found before still stands.
}

Catalog::Entry* Catalog::FindEntry(std::string_view id) {
  // Looking at every folder is slow in a large catalog, so a known problem causes no rescan.
  auto entry = entries_.find(id);
  const bool is_known = entry != entries_.end();
  const bool is_gone = is_known && FileStamp(entry->second.sources[0].path).empty();
  if (!is_known || is_gone || entry->second.sources.size() > 1) {
    // A folder's stamp can miss the second of two changes within one tick of the clock.
    const bool has_changed =
        is_gone || (!is_known && IsFile(files_.catalog_folder() / FileStore::PackageOf(id)));
    has_changed&& CheckProblemId(id).ok() ? Rescan().IgnoreError() : RescanIfChanged();
    entry = entries_.find(id);
  }
  if (entry != entries_.end()) return &entry->second;
  if (!options_.recalls_paths || !CheckProblemId(id).ok()) return nullptr;
  std::error_code missing;
  const Path path = std::filesystem::canonical(PathLink(id), missing);
  const std::optional<ProblemSource> source = missing ? std::nullopt : Recognise(loaders_, path);
  if (!source) return nullptr;
  options_.hide(path);
  return &entries_.emplace(id, Entry{.sources = {*source}, .added_by_path = true}).first->second;
}

absl::StatusOr<ProblemSource> Catalog::SourceOf(std::string_view id) {
  if (id.empty()) return absl::InvalidArgumentError("no problem id was given");
  {
    const absl::MutexLock lock(mutex_);
    if (const Entry* const entry = FindEntry(id)) {
      RETURN_IF_ERROR(CheckUnique(id, entry->sources));
      return entry->sources[0];
    }
  }
  return absl::NotFoundError(
      absl::StrCat("unknown problem ", Quote(id), DidYouMean(id, LocalIds())));
}

std::string Catalog::StampOf(std::string_view id, const ProblemSource& source) const {
  return absl::StrCat(source.loader->Stamp(source.path), ";", StoredEdits::Stamp(EditsFolder(id)));
}

absl::StatusOr<TaskPtr> Catalog::FindLocal(std::string_view id, const StopToken& stop) {
  ASSIGN_OR_RETURN(const ProblemSource source, SourceOf(id));
  const std::string stamp = StampOf(id, source);
  // Returns the entry's task, which becomes `loaded` if it has none for this stamp.
  const auto use = [&](TaskPtr loaded) {
    const absl::MutexLock lock(mutex_);
    const auto found = entries_.find(id);
    if (found == entries_.end() || found->second.stamp != stamp) return loaded;
    Entry& entry = found->second;
    entry.used = absl::Now();
    if (entry.task == nullptr) entry.task = loaded;
    return entry.task;
  };
  if (TaskPtr known = use(nullptr)) return known;
  ASSIGN_OR_RETURN(const TaskPtr loaded, Load(id, source, stamp, stop));
  return use(loaded);
}

absl::StatusOr<TaskPtr> Catalog::LoadWhole(std::string_view id, const ProblemSource& source,
                                           std::string stamp, const StopToken& stop) {
  constexpr int kMaxLoads = 5;
  RETURN_IF_ERROR(CheckProblemId(id));
  const auto load = [&]() -> absl::StatusOr<TaskPtr> {
    ASSIGN_OR_RETURN(Task task, source.loader->Load(id, source.path, stop));
    ASSIGN_OR_RETURN(const StoredEdits edits, StoredEdits::Read(EditsFolder(id)));
    return edits.ApplyTo(std::move(task));
  };
  for (int loads = 1;; ++loads) {
    absl::StatusOr<TaskPtr> task = load();
    files_.AwaitCatalogChange(id);
    const std::string before = std::exchange(stamp, StampOf(id, source));
    // Something may keep writing beside the tests, such as a log.
    if (stamp == before || loads == kMaxLoads || stop.requested()) return task;
  }
}

// Loading can be slow, so it holds no lock. Two callers may both load, which is harmless.
absl::StatusOr<TaskPtr> Catalog::Load(std::string_view id, const ProblemSource& source,
                                      const std::string& stamp, const StopToken& stop) {
  absl::StatusOr<TaskPtr> task = LoadWhole(id, source, stamp, stop);
  RETURN_IF_ERROR(stop.Check());
  if (IsTransient(task.status())) return task;
  TaskPtr outdated;  // Destroyed after the lock is released.
  const absl::MutexLock lock(mutex_);
  if (const auto found = entries_.find(id); found != entries_.end()) {
    Entry& entry = found->second;
    if (std::exchange(entry.stamp, stamp) != stamp) outdated.swap(entry.task);
    entry.summary = Summarise(task);
    entry.summarised = absl::Now();
  }
  return task;
}

void Catalog::ReleaseIdle() {
  std::vector<TaskPtr> loaded;
  {
    const absl::MutexLock lock(mutex_);
    for (auto& [id, entry] : entries_) {
      if (entry.task == nullptr) continue;
      loaded.push_back(entry.task);
      if (absl::Now() - entry.used > options_.idle_time) entry.task = nullptr;
    }
  }
  for (const TaskPtr& task : loaded) task->jury->ReleaseIdle(options_.idle_time);
}

}  // namespace assay
