// Which CPUs timed programs run on.

#ifndef SERVER_OS_CORES_H_
#define SERVER_OS_CORES_H_

#include <optional>
#include <span>
#include <vector>

#include "server/os/file.h"

namespace assay {

// What this process may use of the machine's CPUs.
struct Cores {
  // From the affinity mask, which the cgroup's cpuset bounds, and the cgroup's quota.
  static Cores OfThisProcess();
  // `topology` is laid out like /sys/devices/system/cpu. `cgroup` may be of v1 or v2.
  static Cores Read(std::span<const int> cpus, const Path& topology,
                    const std::optional<Path>& cgroup);

  // How many programs can run at once without sharing a core or being throttled. At least 1.
  int Capacity() const;
  // From four cores on, one is left to the server, its comparisons and its plugins.
  int DefaultSlots() const;
  // One CPU of each core, starting with the core of `preferred`, and then their SMT siblings.
  std::vector<int> InOrderOfUse(int preferred) const;

  // For each physical core, its CPUs.
  std::vector<std::vector<int>> siblings;
  // In cores: the lowest of the cgroup and its ancestors.
  std::optional<double> quota;
};

// A CPU that no other claim has, in any process that shares this one's network namespace.
class CpuClaim {
 public:
  // Prefers the calling thread's core. The scheduler has found that one free, which keeps apart
  // even judges that cannot see each other's claims.
  explicit CpuClaim(const Cores& cores);

  // Unset if all are taken.
  std::optional<int> cpu() const { return cpu_; }

 private:
  Fd name_;
  std::optional<int> cpu_;
};

// Keeps the calling thread on `cpu`, if there is one and the kernel agrees.
void PinThread(std::optional<int> cpu);

}  // namespace assay

#endif  // SERVER_OS_CORES_H_
