#include "server/store/presence.h"

#include <fcntl.h>

#include <random>

#include "server/status/status.h"
namespace assay {
namespace {

struct flock ByteLock(int64_t offset) {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
}

}  // namespace

absl::StatusOr<Presence> Presence::Announce(const Path& file) {
  ASSIGN_OR_RETURN(Fd fd, OpenFile(file, O_RDWR | O_CREAT));
  std::random_device chance;
  const int64_t id = std::uniform_int_distribution<int64_t>(1, int64_t{1} << 62)(chance);
  struct flock lock = ByteLock(id);
  if (fcntl(fd.get(), F_OFD_SETLK, &lock) != 0) return absl::ErrnoToStatus(errno, file.native());
  return Presence(std::move(fd), id);
}

bool Presence::IsAlive(int64_t id) const {
  struct flock lock = ByteLock(id);
  return id == id_ || fcntl(file_.get(), F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

}  // namespace assay
