#include "server/sandbox/helper/cgroup_meter.h"

#include <fcntl.h>
#include <linux/sched.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "server/sandbox/helper/root.h"
#include "server/sandbox/helper/system.h"

namespace assay::box {

CgroupMeter::CgroupMeter(std::span<const std::string> folders) {
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    paths.push_back(OnHost(folder));
    // In v1, controllers may share a hierarchy.
    if (std::ranges::count(folders_.paths, paths.back()) > 0) continue;
    Must(mkdir(paths.back().c_str(), 0755), "make the cgroup", folder);
    folders_.paths.push_back(paths.back());
  }
  const std::string& memory = paths[0];
  if (paths.size() == 1) {
    folder_ = Open(memory, O_RDONLY);
    memory_limit_ = Open(memory + "/memory.max", O_WRONLY);
    memory_events_ = Open(memory + "/memory.events", O_RDONLY);
    process_limit_ = Open(memory + "/pids.max", O_WRONLY);
    cpu_usage_ = Open(memory + "/cpu.stat", O_RDONLY);
    memory_peak_ = Fd(open((memory + "/memory.peak").c_str(), O_RDWR | O_CLOEXEC));
    if (write(memory_peak_.get(), "0", 1) < 0) memory_peak_.Close();
    const std::string swap = memory + "/memory.swap.max";
    if (access(swap.c_str(), F_OK) == 0) Write(swap, "0");
    return;
  }
  for (const std::string& path : folders_.paths) tasks_.push_back(Open(path + "/tasks", O_WRONLY));
  memory_limit_ = Open(memory + "/memory.limit_in_bytes", O_WRONLY);
  memory_peak_ = Open(memory + "/memory.max_usage_in_bytes", O_RDWR);
  memory_events_ = Open(memory + "/memory.oom_control", O_RDONLY);
  process_limit_ = Open(paths[1] + "/pids.max", O_WRONLY);
  cpu_usage_ = Open(paths[2] + "/cpuacct.usage", O_RDONLY);
  Write(memory + "/memory.swappiness", "0");
  Write(memory + "/memory.oom_control", "0");  // A parent's "wait, do not kill" is inherited.
}

CgroupMeter::Folders::~Folders() {
  for (const std::string& path : paths) {
    // The kernel may still be taking the last process out.
    for (int tries = 0; rmdir(path.c_str()) != 0 && errno == EBUSY && tries < 200; ++tries) {
      usleep(5000);
    }
  }
}

pid_t CgroupMeter::Fork(const Request& request) {
  SetMemoryLimit(request.memory_bytes);
  Write(process_limit_, std::to_string(request.processes), "the process limit");
  if (memory_peak_.valid()) Write(memory_peak_, "0", "the memory peak");
  at_start_ = ReadCounters();

  // Moving another process would wait some 8 ms for a global lock. Both ways below avoid it.
  if (unified()) {
    clone_args arguments = {.flags = CLONE_INTO_CGROUP,
                            .exit_signal = SIGCHLD,
                            .cgroup = static_cast<uint64_t>(folder_.get())};
    return Must(syscall(SYS_clone3, &arguments, sizeof arguments), "start a process in a cgroup");
  }
  const pid_t pid = Must(fork(), "fork");
  if (pid == 0) {
    for (const Fd& tasks : tasks_) Write(tasks, "0", "the cgroup's tasks");
  }
  return pid;
}

void CgroupMeter::SetMemoryLimit(int64_t bytes) {
  memory_bytes_ = bytes;
  const std::string text = std::to_string(bytes);
  // v1 refuses a limit below what the last run's files still hold, until the kernel frees them.
  for (int tries = 0; tries < 200; ++tries) {
    if (write(memory_limit_.get(), text.data(), text.size()) >= 0) return;
    if (errno != EBUSY) break;
    usleep(5000);
  }
  Must(-1, "write the memory limit");
}

CgroupMeter::Counters CgroupMeter::ReadCounters() const {
  const std::string cpu = Read(cpu_usage_);
  const std::string events = Read(memory_events_);
  if (cpu.empty() || events.empty()) throw Failure("cannot read the cgroup");
  return {.cpu_ns = unified() ? NumberAfter("usage_usec ", cpu) * 1000 : NumberAfter("", cpu),
          .kills = NumberAfter("oom_kill ", events),
          .limit_hits = NumberAfter("oom ", events)};
}

Meter::Usage CgroupMeter::Measure() {
  const Counters now = ReadCounters();
  const bool killed = now.kills > at_start_.kills;
  if (killed) {
    const bool at_own_limit = unified()
                                  ? now.limit_hits > at_start_.limit_hits
                                  : NumberAfter("", Read(memory_peak_)) > memory_bytes_ / 16 * 15;
    if (!at_own_limit) throw Failure("the host ran out of memory and killed the program");
  }
  return {.cpu_ns = now.cpu_ns - at_start_.cpu_ns, .out_of_memory = killed};
}

// Both figures are too high: the cgroup's by the page cache, the resident size by shared libraries.
int64_t CgroupMeter::PeakBytes(int64_t resident_bytes) {
  const int64_t charged =
      memory_peak_.valid() ? NumberAfter("", Read(memory_peak_)) : memory_bytes_;
  return std::min(resident_bytes, charged);
}

}  // namespace assay::box
