#include "server/service/shared_shelf.h"

#include <vector>

#include "server/os/temp_folder.h"
#include "server/os/tree.h"
#include "server/status/status.h"
#include "server/text/sha256.h"

namespace assay {

absl::Status SharedShelf::Put(const Path& name, const Path& draft) {
  RETURN_IF_ERROR(files_.Shelve(name.native(), draft));
  return Refresh();
}

absl::Status SharedShelf::Refresh() {
  ASSIGN_OR_RETURN(const int64_t version, files_.ShelfVersion());
  const absl::MutexLock lock(mutex_);
  if (version == version_) return absl::OkStatus();
  RETURN_IF_ERROR(Mirror());
  version_ = version;
  return absl::OkStatus();
}

absl::Status SharedShelf::Mirror() {
  RETURN_IF_ERROR(MakeFolder(folder()));
  // Processes with one data folder share the copy, and must not put an older file over a newer.
  ASSIGN_OR_RETURN(const Fd lock, LockFile(folder().native() + ".lock"));
  ASSIGN_OR_RETURN(const SharedFiles::Listing listing, files_.GetShelf());
  ASSIGN_OR_RETURN(const TempFolder arrivals, TempFolder::Create(drafts()));
  for (const auto& [name, hash] : listing) {
    if (IsCopyOf(name, hash)) continue;
    RETURN_IF_ERROR(files_.Fetch(SharedFiles::Kind::kProblem, hash, arrivals.path() / hash));
    RETURN_IF_ERROR(Shelf::Put(name, arrivals.path() / hash));
  }
  // The database may have been restored from a backup.
  ASSIGN_OR_RETURN(const std::vector<Path> present, ListTree(folder()));
  for (const Path& name : present) {
    if (!listing.contains(name)) TempFolder::RemoveTree(folder() / name);
  }
  return absl::OkStatus();
}

bool SharedShelf::IsCopyOf(const std::string& name, const std::string& hash) {
  const Path file = folder() / name;
  Known& known = known_[name];
  if (std::string stamp = FileStamp(file); stamp != known.stamp) {
    known = {.stamp = std::move(stamp), .hash = HashContent(Content::File(file)).value_or("")};
  }
  return known.hash == hash;
}

}  // namespace assay
