#include "server/text/content.h"

#include <fcntl.h>

#include <utility>

namespace assay {

Content Content::Borrow(std::string_view bytes) {
  Content content;
  content.bytes_ = bytes;
  return content;
}

Content Content::Own(std::string bytes) {
  auto owner = std::make_shared<const std::string>(std::move(bytes));
  Content content = Borrow(*owner);
  content.owner_ = std::move(owner);
  return content;
}

Content Content::File(Path path, std::shared_ptr<const void> owner) {
  Content content;
  content.owner_ = std::move(owner);
  content.path_ = std::make_shared<const Path>(std::move(path));
  return content;
}

Content Content::Descriptor(int fd, Path name) {
  Content content = File(std::move(name));
  content.fd_ = fd;
  return content;
}

absl::StatusOr<std::unique_ptr<Source>> Content::Open() const {
  if (path_ == nullptr) return std::make_unique<MemorySource>(bytes_);
  ASSIGN_OR_RETURN(Fd fd,
                   fd_ < 0 ? OpenFile(*path_, O_RDONLY) : Fd(fcntl(fd_, F_DUPFD_CLOEXEC, 0)));
  return std::make_unique<FileSource>(std::move(fd), path_->native());
}

absl::StatusOr<std::string> Content::Read(size_t limit) const {
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, Open());
  return ReadAll(*source, limit);
}

}  // namespace assay
