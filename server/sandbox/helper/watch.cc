#include "server/sandbox/helper/watch.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <map>
#include <string>

#include "server/os/fd.h"
#include "server/sandbox/helper/processes.h"
#include "server/sandbox/helper/system.h"
#include "server/sandbox/helper/tracing.h"

namespace assay::box {
namespace {

constexpr int64_t kMillisecond = 1'000'000;
// Some hosts can map more static data than this and others cannot, so all refuse it.
constexpr int64_t kMaxStaticBytes = int64_t{16} << 30;

// Each of the first so many threads stops the program to be counted. More would slow it down.
constexpr int kCountedThreads = 256;
// A traced thread counts against the process limit until the init reaps it, even once it is joined.
constexpr size_t kMaxTracedThreads = 4;

bool ScratchIsFull() {
  struct statvfs scratch{};
  return statvfs("/tmp", &scratch) == 0 && (scratch.f_bfree == 0 || scratch.f_ffree == 0);
}

class Watcher {
 public:
  Watcher(const StartedRun& run, Meter& meter, CallMonitor& monitor)
      : run_(run), meter_(meter), monitor_(monitor) {}

  void AwaitEnd(int socket) {
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    const Fd children(Must(signalfd(-1, &child_signal, SFD_CLOEXEC), "watch the program"));
    std::array<pollfd, 3> events = {{{.fd = children.get(), .events = POLLIN},
                                     {.fd = monitor_.events(), .events = POLLIN},
                                     {.fd = socket, .events = POLLIN}}};
    while (!ended_ && !usage_.out_of_memory && usage_.cpu_ns <= run_.request.cpu_ns) {
      if (report_.wall_ns >= run_.request.wall_ns) {
        NoteWaiting();
        report_.exceeded = Limit::kWall;
        return;
      }
      const int timeout =
          static_cast<int>((next_sample_ns_ - report_.wall_ns + kMillisecond - 1) / kMillisecond);
      Must(poll(events.data(), events.size(), timeout), "wait");
      report_.wall_ns = MonotonicNanoseconds() - run_.start_ns;
      if (events[0].revents != 0) {
        signalfd_siginfo taken{};
        Must(read(children.get(), &taken, sizeof taken), "watch the program");
        Reap(WNOHANG);
      }
      if (events[1].revents != 0) monitor_.ServeCall(run_.budget.output);
      if (events[2].revents != 0) return;
      if (!ended_ && report_.wall_ns >= next_sample_ns_) Sample();
    }
  }

  Report Finish() {
    const bool failed_by_itself = ended_ && report_.wait_status != 0;
    if (getpid() != 1) throw Failure("the run has no process namespace of its own");
    kill(-1, SIGKILL);
    Reap(0);
    Measure();

    rusage reaped{};
    getrusage(RUSAGE_CHILDREN, &reaped);
    const int64_t limit = run_.request.memory_bytes;
    const bool out_of_memory = usage_.out_of_memory || peaked_over_budget_;
    report_.cpu_ns = usage_.cpu_ns;
    const int64_t peak_bytes =
        std::max(meter_.PeakBytes(reaped.ru_maxrss * 1024), run_.executable.read_only_bytes);
    report_.peak_bytes = out_of_memory ? limit : std::min(limit, peak_bytes);
    report_.demand = UnmetDemand(failed_by_itself);
    report_.reached_process_limit = meter_.ReachedProcessLimit();

    const int status = report_.wait_status;
    if (out_of_memory || report_.demand.bytes > 0) {
      report_.exceeded = Limit::kMemory;
    } else if (usage_.cpu_ns > run_.request.cpu_ns) {
      report_.exceeded = Limit::kCpu;
    } else if ((WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ) ||
               (status != 0 && ScratchIsFull())) {
      report_.exceeded = Limit::kScratch;
    } else if (failed_by_itself && report_.reached_process_limit) {
      report_.exceeded = Limit::kProcesses;
    }
    return report_;
  }

 private:
  void Measure() { usage_ = meter_.Measure(monitor_.output_may_be_readable()); }

  void Sample() {
    if (samples_ == 0) sched_setaffinity(0, sizeof run_.all_cpus, &run_.all_cpus);
    // A paused machine shows in no process's statistics, only in how late the init woke.
    if (const int64_t late = report_.wall_ns - next_sample_ns_; late > 50 * kMillisecond) {
      late_ns_ += late;
    }
    next_sample_ns_ = report_.wall_ns + (kSampleMilliseconds * kMillisecond);
    Measure();
    // That reads a file for every thread, so it is done less often.
    if (++samples_ % 20 == 0) NoteWaiting();
  }

  void NoteWaiting() {
    report_.waited_ns = std::max({report_.waited_ns, LongestWaitNanoseconds(), late_ns_});
  }

  // With `options` 0, waits for all. The orphans of the run are the init's children too.
  void Reap(int options) {
    int status = 0;
    for (pid_t pid = 0; (pid = waitpid(-1, &status, options | __WALL)) > 0;) {
      if (WIFSTOPPED(status)) {
        const bool is_first = pid == run_.program;
        const bool keep_tracing = is_first || ShouldTraceThread(pid);
        if (is_first) Inspect(KindOfStop(status));
        if (!is_first && keep_tracing) InspectOtherThread(pid, KindOfStop(status));
        Resume(pid, status, keep_tracing);
      } else if (pid == run_.program) {
        report_.wait_status = status;
        ended_ = true;
      } else {
        stack_starts_.erase(pid);
      }
      // Children that stop or end without pause must not put off the next sample.
      if (options != 0 && MonotonicNanoseconds() - run_.start_ns > next_sample_ns_ + kMillisecond) {
        kill(getpid(), SIGCHLD);
        return;
      }
    }
  }

  bool ShouldTraceThread(pid_t thread) const {
    return run_.traces_threads &&
           (stack_starts_.contains(thread) || stack_starts_.size() < kMaxTracedThreads);
  }

  void InspectOtherThread(pid_t thread, Stop stop) {
    if (!stack_starts_.contains(thread)) stack_starts_[thread] = AdoptThread(thread);
    if (stop != Stop::kMemoryFault) return;
    stack_bytes_ = std::max(stack_bytes_, OverflowedStackBytes(thread, stack_starts_[thread]));
  }

  void Inspect(Stop stop) {
    const std::string process = "/proc/" + std::to_string(run_.program);
    if (stop == Stop::kMemoryFault) {
      const uint64_t start = ReadStat(process).stack_start;
      stack_bytes_ = std::max(stack_bytes_, OverflowedStackBytes(run_.program, start));
    }
    if (stop == Stop::kNewThread || stop == Stop::kExit) Measure();
    if (stop == Stop::kNewThread && ++new_threads_ == kCountedThreads) {
      StopTracingNewThreads(run_.program);
    }
    if (stop != Stop::kExit || !monitor_.active()) return;
    // The kernel's record of the peak catches one between two samples. It includes files that are
    // no longer mapped, so those are taken off at their full size.
    const int64_t given = run_.budget.given_bytes;
    const int64_t unmapped_bytes =
        monitor_.mapped_file_bytes() +
        (monitor_.mapped_input() ? given : std::min<int64_t>(given, CallMonitor::kLargeFileBytes));
    const int64_t peak_bytes = PeakBytesBesideFiles(process);
    peaked_over_budget_ = peak_bytes - unmapped_bytes > run_.budget.memory_bytes;
  }

  MemoryDemand UnmetDemand(bool failed) const {
    const int64_t limit = run_.request.memory_bytes;
    const int64_t static_bytes = run_.executable.writable_bytes;
    if (static_bytes > limit &&
        (static_bytes > kMaxStaticBytes || (failed && HostRefuses(static_bytes)))) {
      return {.kind = MemoryDemand::Kind::kStaticData, .bytes = static_bytes};
    }
    if (failed && stack_bytes_ > limit) {
      return {.kind = MemoryDemand::Kind::kStack, .bytes = stack_bytes_};
    }
    if (failed && monitor_.refused_bytes() > limit) {
      return {.kind = MemoryDemand::Kind::kAllocation, .bytes = monitor_.refused_bytes()};
    }
    return {};
  }

  const StartedRun& run_;
  Meter& meter_;
  CallMonitor& monitor_;
  Report report_{};
  Meter::Usage usage_;
  bool ended_ = false;
  bool peaked_over_budget_ = false;
  int64_t stack_bytes_ = 0;
  std::map<pid_t, uint64_t> stack_starts_;  // Of the traced threads but the first.
  int new_threads_ = 0;
  int64_t samples_ = 0;
  int64_t next_sample_ns_ = kSampleMilliseconds * kMillisecond;
  int64_t late_ns_ = 0;
};

}  // namespace

Report Watch(const StartedRun& run, Meter& meter, CallMonitor& monitor, int socket) {
  Watcher watcher(run, meter, monitor);
  watcher.AwaitEnd(socket);
  return watcher.Finish();
}

}  // namespace assay::box
