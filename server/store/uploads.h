#ifndef SERVER_STORE_UPLOADS_H_
#define SERVER_STORE_UPLOADS_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "assay/v1/grader_service.pb.h"
#include "server/os/file.h"
#include "server/store/store.h"
#include "server/text/content.h"
#include "server/text/source.h"

namespace assay {

// Large files, named by their hash: in the data folder, or else in the shared database.
// Thread-safe.
class Uploads {
 public:
  Uploads(Store& store, int64_t max_bytes) : store_(store), max_bytes_(max_bytes) {}

  // Returns once the file is on disk. An upload that fails, or whose process dies, leaves nothing.
  absl::StatusOr<v1::Upload> Create(Source& source) const;

  // This counts as a use, which keeps it from being pruned.
  absl::StatusOr<Content> Find(std::string_view name) const;

 private:
  Path folder() const { return store_.folder() / Store::kUploadFolder; }
  absl::StatusOr<Content> FindHere(std::string_view hash) const;
  absl::StatusOr<Content> Fetch(std::string_view hash) const;

  Store& store_;
  const int64_t max_bytes_;
};

}  // namespace assay

#endif  // SERVER_STORE_UPLOADS_H_
