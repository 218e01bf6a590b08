#include "server/catalog/revisions.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/time/clock.h"
#include "server/catalog/stored_edits.h"
#include "server/os/temp_folder.h"
#include "server/task/id.h"
#include "server/text/sha256.h"

namespace assay {

constexpr const char* kBundledEdits = "added";
// Each holds a few descriptors, and a judge system may send any number of definitions.
constexpr size_t kMaxFetchedRevisions = 256;

Revisions::Revisions(Catalog& catalog, FileStore& files, FolderCache& cache)
    : catalog_(catalog),
      files_(files),
      cache_(cache),
      releaser_(catalog.options().idle_time / 4, [this] { ReleaseIdle(); }) {}

absl::Status Revisions::Pin(const Task& task, const StopToken& stop) {
  ASSIGN_OR_RETURN(const bool is_pinned, files_.HasRevision(task.id(), task.revision()));
  if (is_pinned) return absl::OkStatus();
  ASSIGN_OR_RETURN(Bundle bundle, catalog_.BundleOf(task.id()));
  for (const Path& file : EntriesOf(catalog_.EditsFolder(task.id()))) {
    bundle[kBundledEdits / file.filename()] = file;
  }
  const auto is_unchanged = [&] {
    if (catalog_.FindLocal(task.id(), task.revision(), stop) != nullptr) return absl::OkStatus();
    return absl::AbortedError(task.id() + " changed while it was being stored; try again");
  };
  const absl::Status stored =
      files_.PutRevision(task.id(), task.revision(), bundle, is_unchanged, stop);
  if (!stored.ok()) RETURN_IF_ERROR(is_unchanged());  // An edit may have removed a file.
  return BlameHost("cannot store " + task.id(), stored);
}

absl::StatusOr<TaskPtr> Revisions::PinDefinition(const std::string& revision,
                                                 absl::FunctionRef<absl::Status(const Path&)> write,
                                                 absl::FunctionRef<absl::Status(const Task&)> check,
                                                 const StopToken& stop) {
  ASSIGN_OR_RETURN(const bool is_pinned, files_.HasRevision(kDefinitionId, revision));
  if (!is_pinned) {
    ASSIGN_OR_RETURN(const TempFolder draft, TempFolder::Create(files_.draft_folder()));
    RETURN_IF_ERROR(write(draft.path()));
    const std::optional<ProblemSource> source = Recognise(catalog_.loaders(), draft.path());
    if (!source) return absl::InternalError("no loader takes a definition");
    const absl::StatusOr<Task> task = source->loader->Load(kDefinitionId, draft.path(), stop);
    RETURN_IF_ERROR(BlameCaller(task.ok() ? check(*task) : task.status()));
    ASSIGN_OR_RETURN(const Bundle bundle, source->loader->ListBundle(draft.path()));
    RETURN_IF_ERROR(
        BlameHost("cannot store the definition",
                  files_.PutRevision(kDefinitionId, revision, bundle, absl::OkStatus, stop)));
  }
  return Find(kDefinitionId, revision, stop);
}

absl::StatusOr<TaskPtr> Revisions::Find(const std::string& id, const std::string& revision,
                                        const StopToken& stop) {
  std::shared_ptr<const Fetched> fetched = FindFetched({id, revision});
  if (fetched == nullptr) {
    const bool is_definition = id == kDefinitionId;
    if (TaskPtr own = is_definition ? nullptr : catalog_.FindLocal(id, revision, stop)) return own;
    ASSIGN_OR_RETURN(const bool is_pinned, files_.HasRevision(id, revision));
    if (!is_pinned)
      return is_definition ? ProblemError("its definition has been deleted")
                           : catalog_.Find(id, stop);
    ASSIGN_OR_RETURN(Fetched loaded, Fetch(id, revision, stop));
    fetched = std::make_shared<Fetched>(std::move(loaded));
    Remember({id, revision}, fetched);
  }
  return TaskPtr(fetched, fetched->task.get());
}

void Revisions::Remember(const Key& key, std::shared_ptr<const Fetched> fetched) {
  const absl::MutexLock lock(mutex_);
  entries_[key] = {.fetched = std::move(fetched), .used = absl::Now()};
  if (entries_.size() <= kMaxFetchedRevisions) return;
  entries_.erase(
      std::ranges::min_element(entries_, {}, [](auto& entry) { return entry.second.used; }));
}

std::shared_ptr<const Revisions::Fetched> Revisions::FindFetched(const Key& key) {
  std::shared_ptr<const Fetched> fetched;
  {
    const absl::MutexLock lock(mutex_);
    const auto known = entries_.find(key);
    if (known == entries_.end()) return nullptr;
    known->second.used = absl::Now();
    fetched = known->second.fetched;
  }
  return fetched->folder->IsIntact() ? fetched : nullptr;
}

absl::StatusOr<Revisions::Fetched> Revisions::Fetch(const std::string& id,
                                                    const std::string& revision,
                                                    const StopToken& stop) {
  const auto fill = [&](const Path& folder) {
    RETURN_IF_ERROR(files_.FetchRevision(id, revision, folder, stop));
    ASSIGN_OR_RETURN(const TaskLoader* const loader, LoaderOf(folder));
    return loader->CompleteBundle(folder);
  };
  const std::string key = Sha256().AddField(id).AddField(revision).Finish();
  ASSIGN_OR_RETURN(FolderCache::Handle folder, cache_.Get("revision-" + key, fill, stop));
  const auto load = [&]() -> absl::StatusOr<TaskPtr> {
    ASSIGN_OR_RETURN(const TaskLoader* const loader, LoaderOf(folder->path));
    ASSIGN_OR_RETURN(Task task, loader->LoadBundle(id, folder->path, stop));
    // If another release pinned these files, it may have used others among them, and so have had
    // another name for the revision.
    ASSIGN_OR_RETURN(const StoredEdits edits, StoredEdits::Read(folder->path / kBundledEdits));
    return edits.ApplyTo(std::move(task));
  };
  const absl::StatusOr<TaskPtr> task = load();
  if (!folder->IsIntact()) return absl::AbortedError(id + " vanished from the cache");
  if (task.ok()) return Fetched{.folder = std::move(folder), .task = *task};
  // It loaded where it was pinned, so something is missing here.
  return IsTransient(task.status()) ? task.status() : WithFault(Fault::kHostSetup, task.status());
}

absl::StatusOr<const TaskLoader*> Revisions::LoaderOf(const Path& bundle) const {
  for (const std::unique_ptr<TaskLoader>& loader : catalog_.loaders()) {
    if (loader->RecognisesBundle(bundle)) return loader.get();
  }
  return HostSetupError("this release cannot load that kind of problem; upgrade it");
}

void Revisions::ReleaseIdle() {
  const absl::Time oldest = absl::Now() - catalog_.options().idle_time;
  const absl::MutexLock lock(mutex_);
  std::erase_if(entries_, [&](const auto& entry) { return entry.second.used < oldest; });
}

}  // namespace assay
