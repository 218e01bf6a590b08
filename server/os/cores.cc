#include "server/os/cores.h"

#include <sched.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <map>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "server/os/own_cgroup.h"

namespace assay {

namespace {

std::optional<double> QuotaOf(const Path& cgroup) {
  std::vector<std::string> words = ReadWords(cgroup / "cpu.max");
  for (const char* name : {"cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
    std::ranges::move(ReadWords(cgroup / name), std::back_inserter(words));
  }
  double quota = 0;
  double period = 0;
  const bool is_set = words.size() == 2 && absl::SimpleAtod(words[0], &quota) &&
                      absl::SimpleAtod(words[1], &period) && quota > 0;
  return is_set ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

Cores Cores::OfThisProcess() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
  }
  const std::optional<Path> version_1 = OwnCgroup("cpu");
  return Read(cpus, "/sys/devices/system/cpu", version_1 ? version_1 : OwnCgroup(""));
}

Cores Cores::Read(std::span<const int> cpus, const Path& topology,
                  const std::optional<Path>& cgroup) {
  Cores cores;
  std::map<std::string, size_t> positions;
  for (const int cpu : cpus) {
    const std::string core =
        ReadFile(topology / absl::StrCat("cpu", cpu, "/topology/thread_siblings_list"), kMiB)
            .value_or(absl::StrCat(cpu));
    const auto [known, is_new] = positions.try_emplace(core, positions.size());
    if (is_new) cores.siblings.emplace_back();
    cores.siblings[known->second].push_back(cpu);
  }
  for (Path folder = cgroup.value_or("/"); IsFile(folder / "cgroup.procs");
       folder = folder.parent_path()) {
    const std::optional<double> quota = QuotaOf(folder);
    if (quota) cores.quota = std::min(*quota, cores.quota.value_or(*quota));
  }
  return cores;
}

int Cores::Capacity() const {
  const auto count = static_cast<double>(siblings.size());
  return std::max(1, static_cast<int>(std::min(count, quota.value_or(count))));
}

int Cores::DefaultSlots() const { return Capacity() - (Capacity() >= 4 ? 1 : 0); }

std::vector<int> Cores::InOrderOfUse(int preferred) const {
  const auto has_preferred = [&](const std::vector<int>& cpus) {
    return absl::c_contains(cpus, preferred);
  };
  const size_t first = std::ranges::find_if(siblings, has_preferred) - siblings.begin();
  std::vector<int> order;
  for (size_t rank = 0;; ++rank) {
    const size_t before = order.size();
    for (size_t i = 0; i < siblings.size(); ++i) {
      const std::vector<int>& cpus = siblings[(first + i) % siblings.size()];
      if (rank < cpus.size()) order.push_back(cpus[rank]);
    }
    if (order.size() == before) return order;
  }
}

// A claim is the name of an abstract socket, which needs no file and ends with its process.
CpuClaim::CpuClaim(const Cores& cores) : name_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  for (const int cpu : cores.InOrderOfUse(sched_getcpu())) {
    sockaddr_un address = {.sun_family = AF_UNIX};
    absl::StrCat("assay-cpu-", cpu).copy(&address.sun_path[1], sizeof address.sun_path - 1);
    if (bind(name_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
      continue;
    cpu_ = cpu;
    return;
  }
}

void PinThread(std::optional<int> cpu) {
  if (!cpu) return;
  cpu_set_t mask{};
  CPU_SET(*cpu, &mask);
  sched_setaffinity(0, sizeof mask, &mask);
}

}  // namespace assay
