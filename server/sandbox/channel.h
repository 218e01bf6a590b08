// What all kinds of interaction share.

#ifndef SERVER_SANDBOX_CHANNEL_H_
#define SERVER_SANDBOX_CHANNEL_H_

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "server/os/process_tree.h"
#include "server/sandbox/sandbox.h"
#include "server/sandbox/streams.h"

namespace assay {

// How long to wait for an interactor's activity to be clear, before going on without.
inline constexpr absl::Duration kPatienceWhileBusy = absl::Milliseconds(100);
inline constexpr absl::Duration kPatienceWhileSleeping = absl::Seconds(2);

// The pipe of one direction. Both ends stay open here, so neither side notices the other's end.
struct Channel {
  static absl::StatusOr<Channel> Open() {
    ASSIGN_OR_RETURN(Pipe pipe, MakeProgramPipe());
    const int capacity = EnlargePipe(pipe);
    // Reopened, so that O_NONBLOCK does not affect the reader's end.
    ASSIGN_OR_RETURN(Fd discard_end, Reopen(pipe.read_end, O_RDONLY | O_NONBLOCK));
    return Channel{
        .pipe = std::move(pipe), .discard_end = std::move(discard_end), .capacity = capacity};
  }

  // A write end with a lock, which the kernel releases when its last copy closes.
  absl::StatusOr<Fd> OpenWatchedEnd() const {
    ASSIGN_OR_RETURN(Fd end, Reopen(pipe.write_end, O_WRONLY));
    if (flock(end.get(), LOCK_EX) != 0) return SystemError(errno, "cannot lock a pipe");
    return end;
  }
  bool WatchedEndIsClosed() const { return flock(pipe.write_end.get(), LOCK_EX | LOCK_NB) == 0; }

  // Whether the writer may be blocked only because the host refused a pipe of the full size.
  bool IsTooSmall() const {
    return capacity < kInteractivePipeBytes && UnreadBytes(discard_end.get()) > capacity / 2;
  }

  // Discards pending bytes so that the writer cannot block. Returns true if there were any.
  bool Discard() const { return DiscardUnread(discard_end.get()); }

  Pipe pipe;
  Fd discard_end;
  int capacity;
};

// For a program that has just ended, while its interactor still ran.
inline absl::Status CheckPipeSizes(const RunResult& program, const Channel& one,
                                   const Channel& other) {
  if (program.exceeded != Limit::kWall || !(one.IsTooSmall() || other.IsTooSmall())) {
    return absl::OkStatus();
  }
  return absl::AbortedError(
      "an interaction stalled on a pipe that the host kept below 1 MiB; raise the sysctls "
      "fs.pipe-max-size and fs.pipe-user-pages-soft");
}

// Programs in one slot take turns on its core, which is no sign of a busy host.
inline absl::Duration WaitForStrangers(const RunResult& run, absl::Duration partners_cpu_time) {
  return std::max(absl::ZeroDuration(), run.waited - partners_cpu_time);
}

// A program also waits while its interactor waits for a core or computes. The last attempt leaves
// out the computing, or a program that never stops asking would get no verdict.
inline void AddInteractorsTime(SchedulerTimes interactor, int wall_factor, RunResult& program) {
  program.waited += interactor.waited;
  if (wall_factor != kWallFactors.back()) program.waited += interactor.ran;
}

}  // namespace assay

#endif  // SERVER_SANDBOX_CHANNEL_H_
