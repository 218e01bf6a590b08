#ifndef SERVER_STORE_UPLOADS_H_
#define SERVER_STORE_UPLOADS_H_

#include <cstdint>
#include <string_view>
#include <utility>

#include "assay/v1/grader_service.pb.h"
#include "server/text/content.h"

namespace assay {

// Large files in a folder, named by their hash. Safe to share between threads and processes.
class Uploads {
 public:
  Uploads(Path folder, int64_t max_bytes) : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  // Returns once the file is on disk. An upload that fails, or whose process dies, leaves nothing.
  absl::StatusOr<v1::Upload> Create(Source& source) const;

  absl::StatusOr<Content> Find(std::string_view name) const;

 private:
  Path folder_;
  int64_t max_bytes_;
};

}  // namespace assay

#endif  // SERVER_STORE_UPLOADS_H_
