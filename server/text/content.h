#ifndef SERVER_TEXT_CONTENT_H_
#define SERVER_TEXT_CONTENT_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "server/text/source.h"

namespace assay {

// An input, an answer or an output, in memory or in a file. Cheap to copy; empty by default.
class Content {
 public:
  // `bytes` must outlive every copy.
  static Content Borrow(std::string_view bytes);
  static Content Own(std::string bytes);
  // `owner` is whatever keeps the file in place.
  static Content File(Path path, std::shared_ptr<const void> owner = nullptr);
  // What is left to read from `fd`, which stays open. `name` is for errors.
  static Content Descriptor(int fd, Path name);

  // A file that `open` fetches whenever it is read, so that it holds no descriptor until then.
  static Content OnDemand(Path name, std::function<absl::StatusOr<Fd>()> open);

  size_t bytes_in_memory() const { return bytes_.size(); }
  // Only for bytes in memory or a file by its path.
  int64_t Size() const { return path_ == nullptr ? std::ssize(bytes_) : FileSize(*path_); }

  absl::StatusOr<std::unique_ptr<Source>> Open() const;
  // Refuses more than `limit` bytes as INVALID_ARGUMENT.
  absl::StatusOr<std::string> Read(size_t limit) const;

 private:
  std::string_view bytes_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const Path> path_;
  // Null if `path_` is opened by its name.
  std::shared_ptr<const std::function<absl::StatusOr<Fd>()>> open_;
};

}  // namespace assay

#endif  // SERVER_TEXT_CONTENT_H_
