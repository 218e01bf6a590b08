#ifndef SERVER_RECORDS_UPLOADS_H_
#define SERVER_RECORDS_UPLOADS_H_

#include <cstdint>
#include <string_view>

#include "assay/v1/grader_service.pb.h"
#include "server/db/file_store.h"
#include "server/text/content.h"

namespace assay {

// Large files that calls refer to by name. Thread-safe.
class Uploads {
 public:
  Uploads(FileStore& files, int64_t max_bytes) : files_(files), max_bytes_(max_bytes) {}

  // Returns once the file is on disk. An upload that fails, or whose process dies, leaves nothing.
  absl::StatusOr<v1::Upload> Create(Source& source) const;

  // This counts as a use, which keeps it from being pruned.
  absl::StatusOr<Content> Find(std::string_view name) const;

 private:
  FileStore& files_;
  const int64_t max_bytes_;
};

}  // namespace assay

#endif  // SERVER_RECORDS_UPLOADS_H_
