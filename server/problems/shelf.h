#ifndef SERVER_PROBLEMS_SHELF_H_
#define SERVER_PROBLEMS_SHELF_H_

#include <utility>

#include "absl/status/status.h"
#include "server/os/file.h"
#include "server/status/status.h"

namespace assay {

// Where the catalog keeps what callers add to it: a folder, which a subclass may keep in step with
// other machines. Thread-safe.
class Shelf {
 public:
  Shelf(Path folder, Path drafts) : folder_(std::move(folder)), drafts_(std::move(drafts)) {}
  virtual ~Shelf() = default;

  const Path& folder() const { return folder_; }

  // Where to write a file before it is put.
  const Path& drafts() const { return drafts_; }

  // Makes `draft` appear whole at `name` in the folder.
  virtual absl::Status Put(const Path& name, const Path& draft) {
    RETURN_IF_ERROR(MakeFolder((folder_ / name).parent_path()));
    return MoveDurably(draft, folder_ / name);
  }

  // Brings in what others have put.
  virtual absl::Status Refresh() { return absl::OkStatus(); }

 private:
  const Path folder_;
  const Path drafts_;
};

}  // namespace assay

#endif  // SERVER_PROBLEMS_SHELF_H_
