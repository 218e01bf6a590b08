#include "server/db/catalog_mirror.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/db/file_store.h"
#include "server/os/temp_folder.h"
#include "server/os/tree.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

// Takes PackageOf and AddedTestsOf. "0" is the character after "/".
constexpr std::string_view kSelectProblemFiles =
    "SELECT path, hash FROM shelf WHERE path = $1 UNION ALL "
    "SELECT path, hash FROM shelf WHERE path > $2 || '/' AND path < $2 || '0'";

absl::StatusOr<std::string> SelectVersion(Database& database, std::string_view id) {
  ASSIGN_OR_RETURN(
      std::vector<std::string> files,
      database.SelectAll(
          kSelectProblemFiles,
          {FileStore::PackageOf(id).native(), FileStore::AddedTestsOf(id).native()},
          [](const Database::Row& row) { return absl::StrCat(row.Bytes(0), " ", row.Bytes(1)); }));
  std::ranges::sort(files);
  return absl::StrJoin(files, "\n");
}

// Tells every process of a change, and makes other changes wait until the transaction ends.
absl::Status BeginShelfChange(Database& database) {
  return database.Run("UPDATE versions SET shelf = shelf + 1");
}

absl::Status PutOnShelf(Database& database, const Path& name, std::string_view hash) {
  RETURN_IF_ERROR(BlobStore::Hold(database, hash));
  return database.Run(
      "INSERT INTO shelf VALUES ($1, $2) ON CONFLICT (path) DO UPDATE SET hash = $2",
      {name.native(), hash});
}

// From problems/ID.zip or tests/ID/NAME.
std::string ProblemOfFile(const Path& name) {
  return *name.begin() == FileStore::kPackages ? name.stem() : name.parent_path().filename();
}

}  // namespace

absl::Status CatalogMirror::Put(const Path& name, const Path& draft) {
  ASSIGN_OR_RETURN(const std::string hash, blobs_.Put(BlobStore::Kind::kProblem, draft));
  return connections_.Commit([&](Database& database) {
    RETURN_IF_ERROR(BeginShelfChange(database));
    return PutOnShelf(database, name, hash);
  });
}

absl::StatusOr<std::string> CatalogMirror::Version(std::string_view id) {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
  return SelectVersion(*reader, id);
}

absl::StatusOr<bool> CatalogMirror::Change(std::string_view id, std::string_view version,
                                           const FileStore::CatalogChange& change) {
  std::map<Path, std::string> hashes;
  for (const auto& [name, draft] : change.puts) {
    ASSIGN_OR_RETURN(hashes[name], blobs_.Put(BlobStore::Kind::kProblem, draft));
  }
  bool is_current = false;
  RETURN_IF_ERROR(connections_.Commit([&](Database& database) {
    RETURN_IF_ERROR(BeginShelfChange(database));
    ASSIGN_OR_RETURN(const std::string now, SelectVersion(database, id));
    is_current = now == version;
    if (!is_current) return absl::OkStatus();
    for (const auto& [name, hash] : hashes) RETURN_IF_ERROR(PutOnShelf(database, name, hash));
    for (const Path& name : change.removals)
      RETURN_IF_ERROR(database.Run("DELETE FROM shelf WHERE path = $1", {name.native()}));
    return absl::OkStatus();
  }));
  return is_current;
}

Path CatalogMirror::LockOf(std::string_view id) const {
  return Path(folder_.native() + ".locks") / Sha256().Add(id).Finish().substr(0, 16);
}

void CatalogMirror::AwaitChange(std::string_view id) const {
  if (IsFile(LockOf(id))) LockFile(LockOf(id)).IgnoreError();
}

absl::Status CatalogMirror::SyncProblem(std::string_view id, const StopToken& stop) {
  RETURN_IF_ERROR(NoticeChanges());
  return SyncIfOutdated(std::string(id), stop);
}

absl::Status CatalogMirror::SyncAllProblems(const StopToken& stop) {
  RETURN_IF_ERROR(NoticeChanges());
  std::map<std::string, int64_t> outdated;
  {
    const absl::MutexLock lock(mutex_);
    outdated = outdated_;
  }
  for (const auto& [id, version] : outdated) RETURN_IF_ERROR(SyncIfOutdated(id, stop));
  return absl::OkStatus();
}

absl::Status CatalogMirror::NoticeChanges() {
  int64_t version = 0;
  {
    ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
    ASSIGN_OR_RETURN(version, reader->SelectInt("SELECT shelf FROM versions"));
  }
  const absl::MutexLock lock(mutex_);
  if (version == version_) return absl::OkStatus();
  ASSIGN_OR_RETURN(const BlobStore::Listing all,
                   blobs_.SelectListing("SELECT path, hash FROM shelf", {}));
  std::map<std::string, BlobStore::Listing> listings;
  for (const auto& [name, hash] : all) listings[ProblemOfFile(name)][name] = hash;
  for (const auto& [id, listing] : listings) {
    if (listings_[id] != listing) outdated_[id] = version;
  }
  // What has been deleted.
  for (const Path& name : ListTree(folder_).value_or(std::vector<Path>())) {
    if (!all.contains(name)) outdated_[ProblemOfFile(name)] = version;
  }
  listings_ = std::move(listings);
  version_ = version;
  return absl::OkStatus();
}

absl::Status CatalogMirror::SyncIfOutdated(const std::string& id, const StopToken& stop) {
  int64_t noticed = 0;
  {
    const absl::MutexLock lock(mutex_);
    const auto found = outdated_.find(id);
    if (found == outdated_.end()) return absl::OkStatus();
    noticed = found->second;
  }
  RETURN_IF_ERROR(Download(id, stop));
  const absl::MutexLock lock(mutex_);
  if (const auto found = outdated_.find(id); found != outdated_.end() && found->second == noticed) {
    outdated_.erase(found);
  }
  return absl::OkStatus();
}

absl::Status CatalogMirror::Download(const std::string& id, const StopToken& stop) {
  // Processes with one data folder share the copy, and must not put an older file over a newer.
  RETURN_IF_ERROR(MakeFolder(LockOf(id).parent_path()));
  ASSIGN_OR_RETURN(const Fd lock, LockFile(LockOf(id)));
  const Path package = FileStore::PackageOf(id);
  const Path tests = FileStore::AddedTestsOf(id);
  ASSIGN_OR_RETURN(const BlobStore::Listing listing,
                   blobs_.SelectListing(kSelectProblemFiles, {package.native(), tests.native()}));
  ASSIGN_OR_RETURN(const TempFolder arrivals, TempFolder::Create(drafts_));
  for (const auto& [name, hash] : listing) {
    if (HashOfCopy(name) == hash) continue;
    RETURN_IF_ERROR(blobs_.Fetch(BlobStore::Kind::kProblem, hash, arrivals.path() / hash, stop));
    RETURN_IF_ERROR(MakeFolder((folder_ / name).parent_path()));
    RETURN_IF_ERROR(MoveDurably(arrivals.path() / hash, folder_ / name));
  }
  std::vector<Path> copies = EntriesOf(folder_ / tests);
  copies.push_back(folder_ / package);
  for (const Path& copy : copies) {
    if (!listing.contains(copy.lexically_relative(folder_))) TempFolder::RemoveTree(copy);
  }
  return absl::OkStatus();
}

std::string CatalogMirror::HashOfCopy(const std::string& name) {
  const std::string stamp = FileStamp(folder_ / name);
  {
    const absl::MutexLock lock(mutex_);
    if (const Hashed& known = hashes_[name]; known.stamp == stamp) return known.hash;
  }
  const std::string hash = HashContent(Content::File(folder_ / name)).value_or("");
  const absl::MutexLock lock(mutex_);
  hashes_[name] = {.stamp = stamp, .hash = hash};
  return hash;
}

}  // namespace assay
