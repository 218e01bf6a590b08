#ifndef SERVER_SERVICE_SHARED_SHELF_H_
#define SERVER_SERVICE_SHARED_SHELF_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "server/problems/shelf.h"
#include "server/store/shared_files.h"

namespace assay {

// The shelf of a shared database, with a copy of it in a folder.
class SharedShelf final : public Shelf {
 public:
  SharedShelf(const Path& folder, SharedFiles& files)
      : Shelf(folder, folder.parent_path()), files_(files) {}

  absl::Status Put(const Path& name, const Path& draft) override;
  absl::Status Refresh() override;

 private:
  struct Known {
    std::string stamp;
    std::string hash;
  };

  // These two need `mutex_`.
  absl::Status Mirror();
  bool IsCopyOf(const std::string& name, const std::string& hash);

  SharedFiles& files_;
  absl::Mutex mutex_;
  int64_t version_ = -1;
  std::map<std::string, Known> known_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_SHARED_SHELF_H_
