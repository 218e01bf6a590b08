#include "server/text/source.h"

#include <iterator>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "server/status/status.h"

namespace assay {
namespace {

absl::Status TooLarge(uint64_t limit) {
  return absl::InvalidArgumentError(absl::StrCat("larger than the limit of ", limit, " bytes"));
}

}  // namespace

absl::StatusOr<std::string_view> MemorySource::Next() {
  const std::string_view chunk = rest_.substr(0, chunk_size_);
  rest_.remove_prefix(chunk.size());
  return chunk;
}

absl::StatusOr<std::string_view> FileSource::Next() {
  ASSIGN_OR_RETURN(const size_t count, InContext(name_, ReadSome(fd_.get(), *buffer_)));
  return std::string_view(buffer_->data(), count);
}

absl::Status CopyAll(Source& source, int fd, int64_t limit) {
  for (int64_t copied = 0;;) {
    ASSIGN_OR_RETURN(const std::string_view chunk, source.Next());
    if (chunk.empty()) return absl::OkStatus();
    copied += std::ssize(chunk);
    if (copied > limit) return TooLarge(limit);
    RETURN_IF_ERROR(WriteAll(fd, chunk));
  }
}

absl::StatusOr<std::string> ReadAll(Source& source, size_t limit) {
  std::string bytes;
  while (bytes.size() <= limit) {
    ASSIGN_OR_RETURN(const std::string_view chunk, source.Next());
    if (chunk.empty()) return bytes;
    bytes += chunk;
  }
  return TooLarge(limit);
}

}  // namespace assay
