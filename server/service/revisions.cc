#include "server/service/revisions.h"

#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/problems/bundle.h"
#include "server/status/status.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

absl::Status WriteBundle(SharedFiles& files, const SharedFiles::Listing& listing,
                         const Path& folder, const StopToken& stop) {
  // Groups of tests often share their files.
  std::map<std::string, Path> written;
  for (const auto& [name, hash] : listing) {
    const Path file = folder / name;
    RETURN_IF_ERROR(MakeFolder(file.parent_path()));
    std::error_code error;
    const auto [first, is_new] = written.try_emplace(hash, file);
    if (!is_new) std::filesystem::create_hard_link(first->second, file, error);
    if (is_new || error)
      RETURN_IF_ERROR(files.Fetch(SharedFiles::Kind::kProblem, hash, file, stop));
  }
  return ArrangeBundle(folder);
}

}  // namespace

Revisions::Revisions(Catalog& catalog, Toolchains& toolchains, Store& store)
    : catalog_(catalog),
      toolchains_(toolchains),
      store_(store),
      janitor_(catalog.options().idle_time / 4, [this] { ReleaseIdle(); }) {}

absl::Status Revisions::Publish(const Problem& problem, const StopToken& stop) {
  if (!store_.is_shared()) return absl::OkStatus();
  SharedFiles& files = store_.shared_files();
  const std::string& id = problem.description().id();
  const std::string& revision = problem.description().revision();
  ASSIGN_OR_RETURN(const bool is_published, files.HasRevision(id, revision));
  if (is_published) return absl::OkStatus();

  ASSIGN_OR_RETURN(const Bundle bundle, catalog_.BundleOf(id));
  std::map<Path, std::string> hashes;
  SharedFiles::Listing listing;
  for (const auto& [name, file] : bundle) {
    if (!hashes.contains(file)) {
      if (access(file.c_str(), R_OK) != 0)
        return absl::InternalError("cannot read " + file.native());
      ASSIGN_OR_RETURN(hashes[file], files.Put(SharedFiles::Kind::kProblem, file, stop));
    }
    listing[name] = hashes[file];
  }
  if (catalog_.FindHere(id, revision, stop) == nullptr) {
    return absl::AbortedError(id + " changed while it was being sent to the workers; try again");
  }
  return files.PutRevision(id, revision, listing);
}

absl::StatusOr<std::shared_ptr<Problem>> Revisions::Find(const std::string& id,
                                                         const std::string& revision,
                                                         const StopToken& stop) {
  if (!store_.is_shared()) return catalog_.Find(id, stop);
  const auto lend = [](const std::shared_ptr<Fetched>& fetched) {
    fetched->used = absl::Now();
    return std::shared_ptr<Problem>(fetched, fetched->problem.get());
  };
  {
    const absl::MutexLock lock(mutex_);
    if (const auto known = fetched_.find({id, revision}); known != fetched_.end()) {
      return lend(known->second);
    }
  }
  if (std::shared_ptr<Problem> own = catalog_.FindHere(id, revision, stop)) return own;
  ASSIGN_OR_RETURN(const bool is_published, store_.shared_files().HasRevision(id, revision));
  if (!is_published) return catalog_.Find(id, stop);
  ASSIGN_OR_RETURN(const std::shared_ptr<Fetched> fetched, Fetch(id, revision, stop));
  const absl::MutexLock lock(mutex_);
  return lend(fetched_.try_emplace({id, revision}, fetched).first->second);
}

absl::StatusOr<std::shared_ptr<Revisions::Fetched>> Revisions::Fetch(const std::string& id,
                                                                     const std::string& revision,
                                                                     const StopToken& stop) {
  SharedFiles& files = store_.shared_files();
  const auto fill = [&](const Path& folder) {
    ASSIGN_OR_RETURN(const SharedFiles::Listing listing, files.GetRevision(id, revision));
    return WriteBundle(files, listing, folder, stop);
  };
  auto fetched = std::make_shared<Fetched>();
  ASSIGN_OR_RETURN(FolderCache* const cache, toolchains_.cache());
  const std::string key = Sha256().AddField(id).AddField(revision).Finish();
  ASSIGN_OR_RETURN(fetched->folder, cache->Get("revision-" + key, fill, stop));
  ASSIGN_OR_RETURN(
      fetched->problem,
      LoadBundle(id, fetched->folder->path, catalog_.options().plugin_limits, toolchains_, stop));
  const std::string& loaded = fetched->problem->description().revision();
  if (loaded == revision) return fetched;
  return absl::InternalError(absl::StrCat("revision ", revision, " of ", id, " loads here as ",
                                          loaded,
                                          "; give servers and workers the same release of Assay"));
}

void Revisions::ReleaseIdle() {
  const absl::Time oldest = absl::Now() - catalog_.options().idle_time;
  const absl::MutexLock lock(mutex_);
  std::erase_if(fetched_, [&](const auto& entry) { return entry.second->used < oldest; });
}

}  // namespace assay
