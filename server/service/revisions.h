#ifndef SERVER_SERVICE_REVISIONS_H_
#define SERVER_SERVICE_REVISIONS_H_

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/os/periodic.h"
#include "server/problems/catalog.h"
#include "server/store/store.h"

namespace assay {

// Takes problems from the servers that have them to the workers that need them, through a shared
// database. On one machine, the catalog does for both. Thread-safe.
class Revisions {
 public:
  Revisions(Catalog& catalog, Toolchains& toolchains, Store& store);

  // Makes sure that any worker can find this revision.
  absl::Status Publish(const Problem& problem, const StopToken& stop);

  // That revision if it was published, and otherwise what the catalog has now.
  absl::StatusOr<std::shared_ptr<Problem>> Find(const std::string& id, const std::string& revision,
                                                const StopToken& stop);

 private:
  struct Fetched {
    FolderCache::Handle folder;
    std::shared_ptr<Problem> problem;
    absl::Time used;
  };

  absl::StatusOr<std::shared_ptr<Fetched>> Fetch(const std::string& id, const std::string& revision,
                                                 const StopToken& stop);
  void ReleaseIdle();

  Catalog& catalog_;
  Toolchains& toolchains_;
  Store& store_;

  absl::Mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<Fetched>> fetched_;
  Periodic janitor_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_REVISIONS_H_
