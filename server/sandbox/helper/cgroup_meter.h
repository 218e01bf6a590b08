#ifndef SERVER_SANDBOX_HELPER_CGROUP_METER_H_
#define SERVER_SANDBOX_HELPER_CGROUP_METER_H_

#include <span>
#include <string>
#include <vector>

#include "server/os/fd.h"
#include "server/sandbox/helper/meter.h"

namespace assay::box {

// Owns cgroups, and reuses them for every run, because new ones are slow to make.
class CgroupMeter final : public Meter {
 public:
  // Makes the cgroups: one folder for v2, or those of memory, pids and cpuacct for v1.
  explicit CgroupMeter(std::span<const std::string> folders);

  pid_t Fork(const Request& request) override;
  Usage Measure() override;
  int64_t interval_ns() const override { return 100'000'000; }
  int64_t PeakBytes(int64_t resident_bytes) override;

 private:
  // Removes the cgroups, also when the constructor fails half-way.
  struct Folders {
    ~Folders();
    std::vector<std::string> paths;
  };

  struct Counters {
    int64_t cpu_ns = 0;
    int64_t kills = 0;       // By the out-of-memory killer, whichever limit was hit.
    int64_t limit_hits = 0;  // Of this cgroup's own memory limit. Only in v2.
  };

  bool unified() const { return folder_.valid(); }
  void SetMemoryLimit(int64_t bytes);
  Counters ReadCounters() const;

  Folders folders_;
  Fd folder_;              // In v2.
  std::vector<Fd> tasks_;  // In v1.
  Fd memory_limit_;
  Fd memory_peak_;  // Absent in v2 before Linux 6.12, which cannot reset it.
  Fd memory_events_;
  Fd process_limit_;
  Fd cpu_usage_;
  Counters at_start_;
  int64_t memory_bytes_ = 0;
};

}  // namespace assay::box

#endif  // SERVER_SANDBOX_HELPER_CGROUP_METER_H_
