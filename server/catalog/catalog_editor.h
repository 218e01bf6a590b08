#ifndef SERVER_CATALOG_CATALOG_EDITOR_H_
#define SERVER_CATALOG_CATALOG_EDITOR_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "server/catalog/catalog.h"
#include "server/catalog/stored_edits.h"
#include "server/text/source.h"

namespace assay {

// Changes the catalog. Each change is whole or nothing, whatever other processes change at the same
// time. A `revision` that is not empty guards it: another one is ABORTED, unless the change has
// been made already. Thread-safe.
class CatalogEditor {
 public:
  // Says whether a task could be judged. The caller sent it, so its faults are the caller's.
  using Check = absl::FunctionRef<absl::Status(const Task&)>;

  CatalogEditor(Catalog& catalog, FileStore& files) : catalog_(catalog), files_(files) {}

  // Keeps a zipped package under `id`, if it loads and passes `check`. The edits stay.
  absl::Status Upload(const std::string& id, Source& zip, int64_t max_bytes, bool hides,
                      Check check, const StopToken& stop);

  // As PutProblemRequest describes it. `write_zip` makes the package at the given path.
  absl::Status Put(const std::string& id, const std::string& revision, std::optional<bool> hidden,
                   absl::FunctionRef<absl::Status(const Path&)> write_zip, Check check,
                   const StopToken& stop);

  absl::Status Delete(const std::string& id, const std::string& revision, const StopToken& stop);

  // Takes a valid input. Returns the test's name.
  absl::StatusOr<std::string> AddTest(const std::string& id, std::string_view input,
                                      const StopToken& stop);

  // `edit` gets the problem without its edits too, and may be called again. Edits that leave the
  // problem broken are refused, unless they only take away from ones that already did.
  using Editor = absl::FunctionRef<absl::Status(StoredEdits& edits, const Task& unedited)>;
  absl::Status Edit(const std::string& id, const std::string& revision, Editor edit,
                    const StopToken& stop);

 private:
  // Changes the edits, and may add to `change` what it does to the package.
  using Plan =
      absl::FunctionRef<absl::Status(StoredEdits& edits, FileStore::CatalogChange& change)>;

  // Plans anew until no other process has come between.
  absl::Status Change(const std::string& id, const std::string& revision, Plan plan,
                      const StopToken& stop);
  absl::Status CheckRevision(const std::string& id, const std::string& revision,
                             const StopToken& stop);
  // Refuses an id that cannot have a package of the catalog's own.
  absl::Status CheckIsReplaceable(const std::string& id, const StopToken& stop);
  absl::StatusOr<Task> LoadZip(const std::string& id, const Path& zip, const StopToken& stop) const;
  bool IsStored(std::string_view id) const {
    return IsFile(files_.catalog_folder() / FileStore::PackageOf(id));
  }

  Catalog& catalog_;
  FileStore& files_;
  // By the hash of an id. They keep this process's changes from undoing each other's plans.
  std::array<absl::Mutex, 64> turns_;
};

}  // namespace assay

#endif  // SERVER_CATALOG_CATALOG_EDITOR_H_
