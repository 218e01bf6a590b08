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
  return OnDemand(std::move(name), [fd] { return Fd(fcntl(fd, F_DUPFD_CLOEXEC, 0)); });
}

Content Content::OnDemand(Path name, std::function<absl::StatusOr<Fd>()> open) {
  Content content = File(std::move(name));
  content.open_ = std::make_shared<decltype(open)>(std::move(open));
  return content;
}

absl::StatusOr<std::unique_ptr<Source>> Content::Open() const {
  if (path_ == nullptr) return std::make_unique<MemorySource>(bytes_);
  ASSIGN_OR_RETURN(Fd fd, open_ == nullptr ? OpenFile(*path_, O_RDONLY) : (*open_)());
  return std::make_unique<FileSource>(std::move(fd), path_->native());
}

absl::StatusOr<std::string> Content::Read(size_t limit) const {
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, Open());
  return ReadAll(*source, limit);
}

}  // namespace assay
