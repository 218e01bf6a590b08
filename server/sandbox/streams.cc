#include "server/sandbox/streams.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

namespace assay {

absl::StatusOr<Fd> SealedCopy(const Content& content) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, content.Open());
  ASSIGN_OR_RETURN(Fd file, MakeMemoryFile());
  RETURN_IF_ERROR(CopyAll(*source, file.get()));
  if (fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) != 0) {
    return SystemError(errno, "cannot seal a file");
  }
  return file;
}

absl::StatusOr<Pipe> MakeProgramPipe() {
  ASSIGN_OR_RETURN(Pipe pipe, MakePipe());
  if (fchmod(pipe.read_end.get(), 0666) != 0) return SystemError(errno, "fchmod");
  return pipe;
}

absl::StatusOr<Capture> Capture::Open(size_t head, size_t tail) {
  ASSIGN_OR_RETURN(Pipe pipe, MakeProgramPipe());
  // The program could reopen the pipe and read it empty between our poll and our read.
  if (fcntl(pipe.read_end.get(), F_SETFL, O_NONBLOCK) != 0) {
    return SystemError(errno, "fcntl");
  }
  return Capture(std::move(pipe), head, tail);
}

absl::Status Capture::Drain() {
  std::array<char, 1 << 16> buffer;
  // The bound is the most that a pipe can hold. A fast writer must not keep us here.
  for (int64_t taken = 0; taken <= kMiB;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(read_end(), buffer.data(), buffer.size()));
    if (count < 0 && errno != EAGAIN) return SystemError(errno, "cannot read the output");
    if (count <= 0) break;
    const std::string_view piece(buffer.data(), count);
    const size_t room = std::min(piece.size(), head_size_ - head_.size());
    head_ += piece.substr(0, room);
    tail_ += piece.substr(room);
    if (tail_.size() > tail_size_) tail_.erase(0, tail_.size() - tail_size_);
    taken += count;
    total_bytes_ += count;
  }
  return absl::OkStatus();
}

std::string Capture::Take() {
  const bool cut = std::cmp_greater(total_bytes_, head_.size() + tail_.size()) && !tail_.empty();
  return std::move(head_.append(cut ? "\n…\n" : "").append(tail_));
}

int UnreadBytes(int pipe) {
  int count = 0;
  return ioctl(pipe, FIONREAD, &count) == 0 ? count : 0;
}

}  // namespace assay
