#include "server/sandbox/helper/sampling_meter.h"

#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <string>

#include "server/sandbox/helper/processes.h"
#include "server/sandbox/helper/system.h"

namespace assay::box {

pid_t SamplingMeter::Fork(const Request& request) {
  limit_bytes_ = request.memory_bytes;
  const pid_t pid = Must(fork(), "fork");
  if (pid == 0) {
    // In a user namespace, the helper and its two inits count as the same user.
    const rlim_t count = request.processes + (getuid() == 0 ? 0 : 3);
    const rlimit limit = {.rlim_cur = count, .rlim_max = count};
    Must(setrlimit(RLIMIT_NPROC, &limit), "limit processes");
  }
  return pid;
}

Meter::Usage SamplingMeter::Measure() {
  struct statvfs scratch{};
  Must(statvfs("/tmp", &scratch), "measure /tmp");
  const auto in_scratch =
      static_cast<int64_t>((scratch.f_blocks - scratch.f_bfree) * scratch.f_frsize);
  // Read first, so that a process that is reaped meanwhile is never counted twice.
  int64_t cpu_ns = ReapedCpuNanoseconds();
  int64_t resident = 0;
  for (const std::string& process : OtherProcesses()) {
    resident += PrivateBytes(process);
    cpu_ns += CpuNanoseconds(process);
  }
  // That sum counts pages twice if parent and child share them. The exact one is slow, so it is
  // taken only above the limit.
  if (in_scratch + resident > limit_bytes_) {
    resident = 0;
    for (const std::string& process : OtherProcesses())
      resident += ProportionalPrivateBytes(process);
  }
  peak_bytes_ = std::max(peak_bytes_, in_scratch + resident);
  cpu_ns_ = std::max(cpu_ns_, cpu_ns);
  return {.cpu_ns = cpu_ns_, .out_of_memory = peak_bytes_ > limit_bytes_};
}

int64_t SamplingMeter::PeakBytes(int64_t resident_bytes) {
  return std::min(std::max(peak_bytes_, resident_bytes), limit_bytes_);
}

}  // namespace assay::box
