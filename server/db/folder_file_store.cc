#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "server/db/file_store.h"
#include "server/os/temp_folder.h"
#include "server/os/tree.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// One file for each content, named by its hash, of which the revisions' files are hard links.
constexpr const char* kRevisionFiles = "revision-files";
constexpr const char* kCatalogLock = "catalog.lock";

// Returns whether it exists.
bool Touch(const Path& path) { return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0; }

bool IsOlderThan(absl::Duration age, const Path& path) {
  std::error_code error;
  const fs::file_time_type used = fs::last_write_time(path, error);
  return !error && absl::FromChrono(fs::file_time_type::clock::now() - used) > age;
}

absl::Status LinkOrCopy(const Path& from, const Path& to) {
  RETURN_IF_ERROR(MakeFolder(to.parent_path()));
  std::error_code error;
  if (link(from.c_str(), to.c_str()) != 0) fs::copy_file(from, to, error);
  return SystemError(error.value(), to.native());
}

class FolderFileStore final : public FileStore {
 public:
  explicit FolderFileStore(const Path& folder) : FileStore(folder), folder_(folder) {}

  absl::Status PutUpload(const Fd& file, std::string_view hash) override {
    const Path path = folder_ / kUploads / hash;
    RETURN_IF_ERROR(Sync(file));
    if (linkat(AT_FDCWD, PathOf(file).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0 &&
        errno != EEXIST) {
      return SystemError(errno, path.native());
    }
    Touch(path);
    // The folder itself may be new too.
    RETURN_IF_ERROR(SyncPath(path.parent_path()));
    return SyncPath(folder_);
  }

  absl::StatusOr<Content> FindUpload(std::string_view hash) override {
    const Path path = folder_ / kUploads / hash;
    if (!IsFile(path)) return absl::NotFoundError(hash);
    Touch(path);
    return Content::File(path);
  }

  absl::StatusOr<int64_t> PruneUploads(absl::Duration age) override {
    int64_t count = 0;
    for (const Path& file : EntriesOf(folder_ / kUploads)) {
      if (IsOlderThan(age, file) && unlink(file.c_str()) == 0) ++count;
    }
    return count;
  }

  const Path& catalog_folder() const override { return folder_; }

  absl::Status PutCatalogFile(const Path& name, const Path& draft) override {
    RETURN_IF_ERROR(MakeFolder((folder_ / name).parent_path()));
    return MoveDurably(draft, folder_ / name);
  }

  absl::StatusOr<std::string> CatalogVersion(std::string_view id) override {
    std::string version = FileStamp(folder_ / PackageOf(id));
    for (const Path& file : EntriesOf(folder_ / AddedTestsOf(id)))
      absl::StrAppend(&version, " ", FileStamp(file));
    return version;
  }

  absl::StatusOr<bool> ChangeCatalog(std::string_view id, std::string_view version,
                                     const CatalogChange& change) override {
    // Readers wait for the lock, so the slow part comes before it.
    for (const auto& [name, draft] : change.puts) RETURN_IF_ERROR(SyncPath(draft));
    ASSIGN_OR_RETURN(const Fd lock, LockFile(folder_ / kCatalogLock));
    if (*CatalogVersion(id) != version) return false;
    // The package comes last, so that after a crash it is never there without its settings.
    for (const bool is_package : {false, true}) {
      for (const auto& [name, draft] : change.puts) {
        if ((name == PackageOf(id)) == is_package) RETURN_IF_ERROR(PutCatalogFile(name, draft));
      }
    }
    for (const Path& name : change.removals) {
      const Path file = folder_ / name;
      if (unlink(file.c_str()) != 0) return SystemError(errno, file.native());
      RETURN_IF_ERROR(SyncPath(file.parent_path()));
    }
    return true;
  }

  void AwaitCatalogChange(std::string_view /*id*/) override {
    if (IsFile(folder_ / kCatalogLock)) LockFile(folder_ / kCatalogLock).IgnoreError();
  }

  // The catalog's folder is the only copy, and so always up to date.
  absl::Status SyncProblem(std::string_view /*id*/, const StopToken& /*stop*/) override {
    return absl::OkStatus();
  }
  absl::Status SyncAllProblems(const StopToken& /*stop*/) override { return absl::OkStatus(); }

  absl::StatusOr<bool> HasRevision(std::string_view id, std::string_view revision) override {
    return !revision.empty() && Touch(RevisionFolder(id, revision));
  }

  absl::Status PutRevision(std::string_view id, std::string_view revision,
                           const std::map<std::string, Path>& files,
                           absl::FunctionRef<absl::Status()> confirm,
                           const StopToken& stop) override {
    const Path target = RevisionFolder(id, revision);
    RETURN_IF_ERROR(MakeFolder(target.parent_path()));
    // So that many first submissions at once make one copy.
    ASSIGN_OR_RETURN(const Fd lock, LockFile(target.parent_path() / ".lock"));
    if (IsFolder(target)) return absl::OkStatus();
    ASSIGN_OR_RETURN(const TempFolder temporary, TempFolder::Create(draft_folder()));
    const Path draft = temporary.path() / "revision";
    std::map<std::string, Path> new_files;
    for (const auto& [name, file] : files) {
      RETURN_IF_ERROR(stop.Check());
      RETURN_IF_ERROR(AddFile(file, draft / name, new_files));
    }
    RETURN_IF_ERROR(confirm());
    RETURN_IF_ERROR(SyncTree(draft));
    RETURN_IF_ERROR(MoveDurably(draft, target));
    // Only now, when they are on disk, may other revisions share them.
    RETURN_IF_ERROR(MakeFolder(folder_ / kRevisionFiles));
    for (const auto& [hash, file] : new_files) {
      std::error_code ignored;
      fs::create_hard_link(target / file.lexically_relative(draft), folder_ / kRevisionFiles / hash,
                           ignored);
    }
    return absl::OkStatus();
  }

  absl::Status FetchRevision(std::string_view id, std::string_view revision, const Path& folder,
                             const StopToken& stop) override {
    const Path stored = RevisionFolder(id, revision);
    ASSIGN_OR_RETURN(const std::vector<Path> names, ListTree(stored));
    for (const Path& name : names) {
      RETURN_IF_ERROR(stop.Check());
      RETURN_IF_ERROR(LinkOrCopy(stored / name, folder / name));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<int64_t> PruneRevisions(absl::Duration age, RevisionFilter is_needed,
                                         const StopToken& stop) override {
    int64_t count = 0;
    for (const Path& problem : EntriesOf(folder_ / kRevisions)) {
      for (const Path& revision : EntriesOf(problem)) {
        RETURN_IF_ERROR(stop.Check());
        if (!IsFolder(revision) || !IsOlderThan(age, revision)) continue;
        ASSIGN_OR_RETURN(const bool stays, is_needed(problem.filename(), revision.filename()));
        if (stays) Touch(revision);
        if (stays || !IsOlderThan(age, revision)) continue;
        ++count;
        // It is moved away first, so that half a revision never has its name.
        const absl::StatusOr<TempFolder> bin = TempFolder::Create(draft_folder());
        std::error_code ignored;
        if (bin.ok()) fs::rename(revision, bin->path() / "revision", ignored);
      }
    }
    for (const Path& file : EntriesOf(folder_ / kRevisionFiles)) {
      std::error_code ignored;
      if (fs::hard_link_count(file, ignored) == 1) fs::remove(file, ignored);
    }
    return count;
  }

 private:
  Path RevisionFolder(std::string_view id, std::string_view revision) const {
    return folder_ / kRevisions / id / revision;
  }

  // Copies `file` to `target`, or links a copy that has the same content.
  absl::Status AddFile(const Path& file, const Path& target,
                       std::map<std::string, Path>& new_files) const {
    RETURN_IF_ERROR(MakeFolder(target.parent_path()));
    ASSIGN_OR_RETURN(const std::string hash, HashContent(Content::File(file)));
    const auto twin = new_files.find(hash);
    const Path known = twin != new_files.end() ? twin->second : folder_ / kRevisionFiles / hash;
    if (link(known.c_str(), target.c_str()) == 0) return absl::OkStatus();
    new_files[hash] = target;
    std::error_code error;
    fs::copy_file(file, target, error);
    return SystemError(error.value(), target.native());
  }

  const Path folder_;
};

}  // namespace

std::unique_ptr<FileStore> MakeFolderFileStore(const Path& data_folder) {
  return std::make_unique<FolderFileStore>(data_folder);
}

}  // namespace assay
