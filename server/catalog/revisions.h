#ifndef SERVER_CATALOG_REVISIONS_H_
#define SERVER_CATALOG_REVISIONS_H_

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/cache/folder_cache.h"
#include "server/catalog/catalog.h"
#include "server/db/file_store.h"
#include "server/os/periodic.h"

namespace assay {

// Pins a job to the revision that it was made for. That revision's files are stored with the
// records, so any process can load it, whatever has become of the problem since. Thread-safe.
class Revisions {
 public:
  Revisions(Catalog& catalog, FileStore& files, FolderCache& cache);

  // Stores the files of a task that is the catalog's current one, unless they are stored already.
  absl::Status Pin(const Task& task, const StopToken& stop);

  // The task of a ProblemDefinition. Only if its revision is not stored yet, `write` makes its
  // package in the given folder, and it has to pass `check`.
  absl::StatusOr<TaskPtr> PinDefinition(const std::string& revision,
                                        absl::FunctionRef<absl::Status(const Path&)> write,
                                        absl::FunctionRef<absl::Status(const Task&)> check,
                                        const StopToken& stop);

  // That revision if it was pinned, and otherwise what the catalog has now.
  absl::StatusOr<TaskPtr> Find(const std::string& id, const std::string& revision,
                               const StopToken& stop);

 private:
  using Key = std::pair<std::string, std::string>;
  struct Fetched {
    FolderCache::Handle folder;
    TaskPtr task;
  };
  struct Entry {
    std::shared_ptr<const Fetched> fetched;
    absl::Time used;
  };

  void Remember(const Key& key, std::shared_ptr<const Fetched> fetched);
  // Null if it is not in memory, or has lost its files.
  std::shared_ptr<const Fetched> FindFetched(const Key& key);
  absl::StatusOr<Fetched> Fetch(const std::string& id, const std::string& revision,
                                const StopToken& stop);
  absl::StatusOr<const TaskLoader*> LoaderOf(const Path& bundle) const;
  void ReleaseIdle();

  Catalog& catalog_;
  FileStore& files_;
  FolderCache& cache_;
  absl::Mutex mutex_;
  std::map<Key, Entry> entries_ ABSL_GUARDED_BY(mutex_);
  Periodic releaser_;
};

}  // namespace assay

#endif  // SERVER_CATALOG_REVISIONS_H_
