#ifndef SERVER_DB_FILE_STORE_H_
#define SERVER_DB_FILE_STORE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "server/db/connections.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/text/content.h"

namespace assay {

// The files that are kept with the records: uploads, the catalog's packages and added tests, and
// the revisions that jobs are pinned to. Thread-safe.
class FileStore {
 public:
  // These folders are also where a data folder has such files.
  static constexpr const char* kUploads = "uploads";
  static constexpr const char* kPackages = "problems";
  static constexpr const char* kAddedTests = "tests";
  static constexpr const char* kRevisions = "revisions";

  static Path PackageOf(std::string_view id) { return Path(kPackages) / absl::StrCat(id, ".zip"); }
  static Path AddedTestsOf(std::string_view id) { return Path(kAddedTests) / id; }

  explicit FileStore(Path data_folder) : data_folder_(std::move(data_folder)) {}
  virtual ~FileStore() = default;

  // Where to make temporary folders for files that are to be put.
  const Path& draft_folder() const { return data_folder_; }

  // A file without a name, which goes when it is closed, even if this process is killed.
  absl::StatusOr<Fd> CreateUnnamed() const;

  // Uploads are named by their SHA-256.

  // `file` is from CreateUnnamed. Returns once it is on disk.
  virtual absl::Status PutUpload(const Fd& file, std::string_view hash) = 0;
  // This counts as a use. NOT_FOUND if there is none.
  virtual absl::StatusOr<Content> FindUpload(std::string_view hash) = 0;
  // Deletes those that have not been used for `age`, and returns how many.
  virtual absl::StatusOr<int64_t> PruneUploads(absl::Duration age) = 0;

  // The catalog's files are named by PackageOf and AddedTestsOf, relative to a local folder.

  virtual const Path& catalog_folder() const = 0;
  // Makes `draft` appear whole, here after the next sync at the latest.
  virtual absl::Status PutCatalogFile(const Path& name, const Path& draft) = 0;
  // Several of one problem's files, to change at once.
  struct CatalogChange {
    // From a name to a draft.
    std::map<Path, Path> puts;
    std::vector<Path> removals;
  };
  // A value that changes whenever the problem's files do.
  virtual absl::StatusOr<std::string> CatalogVersion(std::string_view id) = 0;
  // Changes nothing, and returns false, unless the files are still at `version`.
  virtual absl::StatusOr<bool> ChangeCatalog(std::string_view id, std::string_view version,
                                             const CatalogChange& change) = 0;
  // Waits for a change of the local folder that is under way. What was read before is whole if its
  // files' stamps are then the same.
  virtual void AwaitCatalogChange(std::string_view id) = 0;
  // Brings the local folder up to date. One problem never waits for the files of another.
  virtual absl::Status SyncProblem(std::string_view id, const StopToken& stop) = 0;
  virtual absl::Status SyncAllProblems(const StopToken& stop) = 0;

  // A revision is a set of files by relative path.

  // This counts as a use.
  virtual absl::StatusOr<bool> HasRevision(std::string_view id, std::string_view revision) = 0;
  // The revision appears only if `confirm` succeeds once all is copied. The first one put stays.
  virtual absl::Status PutRevision(std::string_view id, std::string_view revision,
                                   const std::map<std::string, Path>& files,
                                   absl::FunctionRef<absl::Status()> confirm,
                                   const StopToken& stop) = 0;
  // Writes its files into an empty folder. They must not be changed there.
  virtual absl::Status FetchRevision(std::string_view id, std::string_view revision,
                                     const Path& folder, const StopToken& stop) = 0;
  using RevisionFilter =
      absl::FunctionRef<absl::StatusOr<bool>(const std::string& id, const std::string& revision)>;
  // Deletes those that have not been used for `age` and are not needed, and then the files that
  // nothing refers to. Being needed counts as a use. Returns how many revisions it deleted.
  virtual absl::StatusOr<int64_t> PruneRevisions(absl::Duration age, RevisionFilter is_needed,
                                                 const StopToken& stop) = 0;

 private:
  const Path data_folder_;
};

// Keeps all in the data folder.
std::unique_ptr<FileStore> MakeFolderFileStore(const Path& data_folder);

// Keeps all in PostgreSQL, with copies in the data folder. `place` tells databases apart.
std::unique_ptr<FileStore> MakePostgresFileStore(const Path& data_folder, std::string_view place,
                                                 Connections& connections);

// A path by which this process can open a file without a name.
Path PathOf(const Fd& file);

}  // namespace assay

#endif  // SERVER_DB_FILE_STORE_H_
