#include "server/sandbox/helper/watch.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>

#include "server/os/fd.h"
#include "server/sandbox/helper/processes.h"
#include "server/sandbox/helper/system.h"

namespace assay::box {
namespace {

constexpr int64_t kMillisecond = 1'000'000;

// With `options` 0, waits for all. The orphans of the run are the init's children too.
void Reap(pid_t program, int options, Report& report) {
  int status = 0;
  for (pid_t pid = 0; (pid = waitpid(-1, &status, options | __WALL)) > 0;) {
    if (pid == program) report.wait_status = status;
  }
}

void WaitForEnd(pid_t program, int64_t start, const Request& request, Meter& meter, int socket,
                Report& report) {
  const Fd process(Must(syscall(SYS_pidfd_open, program, 0), "watch the program"));
  std::array<pollfd, 2> events = {
      {{.fd = process.get(), .events = POLLIN}, {.fd = socket, .events = POLLIN}}};

  int64_t late_ns = 0;
  for (Meter::Usage usage; !usage.out_of_memory && usage.cpu_ns <= request.cpu_ns;) {
    if (report.wall_ns >= request.wall_ns) {
      report.exceeded = Limit::kWall;
      return;
    }
    const int64_t timeout_ns =
        kMillisecond + std::min({meter.interval_ns(), request.cpu_ns - usage.cpu_ns,
                                 request.wall_ns - report.wall_ns});
    const int ready = Must(
        poll(events.data(), events.size(), static_cast<int>(timeout_ns / kMillisecond)), "wait");
    const int64_t elapsed = MonotonicNanoseconds() - start;
    if (const int64_t late = elapsed - report.wall_ns - timeout_ns; late > 50 * kMillisecond) {
      late_ns += late;
    }
    report.wall_ns = elapsed;
    if (ready > 0) return;
    Reap(program, WNOHANG, report);
    usage = meter.Measure();
    // A paused machine shows in no process's statistics, only in how late the init woke.
    report.waited_ns = std::max({report.waited_ns, LongestWaitNanoseconds(), late_ns});
  }
}

bool ScratchIsFull() {
  struct statvfs scratch{};
  return statvfs("/tmp", &scratch) == 0 && (scratch.f_bfree == 0 || scratch.f_ffree == 0);
}

}  // namespace

Report Watch(pid_t program, int64_t start_ns, const Request& request, Meter& meter, int socket) {
  Report report{};
  WaitForEnd(program, start_ns, request, meter, socket, report);
  if (getpid() != 1) throw Failure("the run has no process namespace of its own");
  kill(-1, SIGKILL);
  Reap(program, 0, report);

  const Meter::Usage usage = meter.Measure();
  rusage reaped{};
  getrusage(RUSAGE_CHILDREN, &reaped);
  report.cpu_ns = usage.cpu_ns;
  report.peak_bytes =
      usage.out_of_memory ? request.memory_bytes : meter.PeakBytes(reaped.ru_maxrss * 1024);

  const bool file_too_large =
      WIFSIGNALED(report.wait_status) && WTERMSIG(report.wait_status) == SIGXFSZ;
  if (usage.out_of_memory) {
    report.exceeded = Limit::kMemory;
  } else if (usage.cpu_ns > request.cpu_ns) {
    report.exceeded = Limit::kCpu;
  } else if (file_too_large || (report.wait_status != 0 && ScratchIsFull())) {
    report.exceeded = Limit::kScratch;
  }
  return report;
}

}  // namespace assay::box
