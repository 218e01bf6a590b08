#include "server/sandbox/streams.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "server/text/escape.h"
#include "simdutf.h"

namespace assay {
namespace {

// PHP follows the links of /dev/stdin itself, and ends at "/memfd:NAME (deleted)". With these names
// that is a path to a second link in the box's /dev, which it leaves to the kernel.
constexpr const char* kInputName = "/../dev/stdin";
constexpr const char* kOutputName = "/../dev/stdout";

}  // namespace

absl::StatusOr<Fd> SealedCopy(const Content& content) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, content.Open());
  ASSIGN_OR_RETURN(Fd file, MakeMemoryFile(kInputName));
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

int EnlargePipe(const Pipe& pipe) {
  const int original = fcntl(pipe.read_end.get(), F_GETPIPE_SZ);
  for (int bytes = kInteractivePipeBytes; bytes > original; bytes /= 2) {
    if (fcntl(pipe.read_end.get(), F_SETPIPE_SZ, bytes) >= 0) return bytes;
  }
  return original;
}

absl::StatusOr<Fd> Reopen(const Fd& fd, int flags) {
  return OpenFile(absl::StrCat("/proc/self/fd/", fd.get()), flags);
}

absl::StatusOr<OutputFile> OutputFile::Open() {
  // Unlike MakeMemoryFile's, this file takes no seals, which would keep it from being emptied.
  Fd file(memfd_create(kOutputName, MFD_CLOEXEC));
  if (!file.valid() || fchmod(file.get(), 0222) != 0) {
    return SystemError(errno, "cannot make a file for the output");
  }
  ASSIGN_OR_RETURN(Fd write_end, Reopen(file, O_WRONLY));
  return OutputFile(std::move(file), std::move(write_end));
}

int64_t OutputFile::size() const {
  struct stat info{};
  return fstat(file_.get(), &info) == 0 ? info.st_size : 0;
}

absl::StatusOr<std::string> OutputFile::Take(int64_t limit) {
  std::string text(std::min(size(), limit), '\0');
  for (size_t taken = 0; taken < text.size();) {
    ASSIGN_OR_RETURN(const size_t count, ReadSome(file_.get(), std::span(text).subspan(taken)));
    if (count == 0) return absl::InternalError("the output shrank while it was read");
    taken += count;
  }
  // Its pages are charged to the box's cgroup, where the next run would find them.
  if (ftruncate(file_.get(), 0) != 0) return SystemError(errno, "cannot free the output");
  return text;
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
  if (!cut) return std::move(head_.append(tail_));
  // The cuts must not turn text into invalid UTF-8.
  head_.resize(simdutf::trim_partial_utf8(head_.data(), head_.size()));
  for (int i = 0; i < 3 && ContinuesCharacter(tail_[0]); ++i) tail_.erase(0, 1);
  return std::move(head_.append("\n…\n").append(tail_));
}

bool DiscardUnread(int pipe) {
  std::array<char, 1 << 16> buffer;
  return read(pipe, buffer.data(), buffer.size()) > 0;
}

int UnreadBytes(int pipe) {
  int count = 0;
  return ioctl(pipe, FIONREAD, &count) == 0 ? count : 0;
}

}  // namespace assay
