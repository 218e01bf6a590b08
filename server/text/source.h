#ifndef SERVER_TEXT_SOURCE_H_
#define SERVER_TEXT_SOURCE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/os/file.h"

namespace assay {

// Bytes that are read once, a chunk at a time.
class Source {
 public:
  // Two chunks fit in a core's L2 cache, so later passes over them cost no memory traffic.
  static constexpr size_t kChunkSize = size_t{128} << 10;

  virtual ~Source() = default;

  // The next chunk, valid until the next call. Empty at the end, and only then.
  virtual absl::StatusOr<std::string_view> Next() = 0;
};

// Does not copy `bytes`.
class MemorySource final : public Source {
 public:
  explicit MemorySource(std::string_view bytes, size_t chunk_size = kChunkSize)
      : rest_(bytes), chunk_size_(chunk_size) {}

  absl::StatusOr<std::string_view> Next() override;

 private:
  std::string_view rest_;
  size_t chunk_size_;
};

// Reads a file or a pipe. `name` is for errors.
class FileSource final : public Source {
 public:
  FileSource(Fd fd, std::string name) : fd_(std::move(fd)), name_(std::move(name)) {}

  absl::StatusOr<std::string_view> Next() override;

 private:
  // On AMD's processors, the kernel copies many times as slowly to just past a page's start, which
  // is where malloc puts a large block.
  struct alignas(4096) Buffer : std::array<char, kChunkSize> {};

  Fd fd_;
  std::string name_;
  std::unique_ptr<Buffer> buffer_ = std::make_unique_for_overwrite<Buffer>();
};

// These two refuse more than `limit` bytes as INVALID_ARGUMENT.
absl::Status CopyAll(Source& source, int fd, int64_t limit = INT64_MAX);

absl::StatusOr<std::string> ReadAll(Source& source, size_t limit);

}  // namespace assay

#endif  // SERVER_TEXT_SOURCE_H_
