#include "server/os/cores.h"

#include <unistd.h>

#include <optional>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/testing/test_folder.h"

namespace assay {

namespace {

// Four cores, on which CPU n and CPU n + 4 are siblings.
Cores ReadCores(const std::vector<int>& cpus, FileTexts cgroups = {}) {
  const TestFolder folder;
  FileTexts topology;
  for (int cpu = 0; cpu < 8; ++cpu) {
    topology[absl::StrCat("cpu", cpu, "/topology/thread_siblings_list")] =
        absl::StrCat(cpu % 4, ",", (cpu % 4) + 4, "\n");
  }
  cgroups.insert({{"cgroup.procs", ""}, {"own/cgroup.procs", ""}});
  return Cores::Read(cpus, folder.Write("cpu", topology), folder.Write("cgroup", cgroups) / "own");
}

TEST(CoresTest, SiblingsAreOneCoreAndAreUsedLast) {
  const Cores all = ReadCores({0, 1, 2, 3, 4, 5, 6, 7});
  EXPECT_EQ(all.Capacity(), 4);
  EXPECT_EQ(all.DefaultSlots(), 3);
  EXPECT_THAT(all.InOrderOfUse(6), testing::ElementsAre(2, 3, 0, 1, 6, 7, 4, 5));
  const Cores some = ReadCores({1, 5, 6});
  EXPECT_EQ(some.DefaultSlots(), 2);
  EXPECT_THAT(some.InOrderOfUse(0), testing::ElementsAre(1, 6, 5));
}

TEST(CoresTest, ACpuOfUnknownTopologyIsACore) { EXPECT_EQ(ReadCores({8, 9}).Capacity(), 2); }

TEST(CoresTest, TheLowestQuotaBoundsTheSlots) {
  const auto capacity = [](const FileTexts& cgroups) {
    return ReadCores({0, 1, 2, 3}, cgroups).Capacity();
  };
  EXPECT_EQ(capacity({{"own/cpu.max", "max 100000\n"}}), 4);
  EXPECT_EQ(capacity({{"own/cpu.max", "250000 100000\n"}}), 2);
  EXPECT_EQ(capacity({{"own/cpu.max", "300000 100000\n"}, {"cpu.max", "50000 100000\n"}}), 1);
  EXPECT_EQ(capacity({{"own/cpu.cfs_quota_us", "-1\n"}, {"own/cpu.cfs_period_us", "100000\n"}}), 4);
  EXPECT_EQ(capacity({{"cpu.cfs_quota_us", "150000\n"}, {"cpu.cfs_period_us", "50000\n"}}), 3);
}

TEST(CoresTest, NoTwoClaimsHaveOneCpu) {
  // Numbers that no judge on this machine has, and that differ between runs of this test.
  const int first = 100'000 + (2 * getpid());
  const Cores cores = {.siblings = {{first}, {first + 1}}};
  std::optional<CpuClaim> one(cores);
  const CpuClaim two(cores);
  EXPECT_EQ(one->cpu(), first);
  EXPECT_EQ(two.cpu(), first + 1);
  EXPECT_EQ(CpuClaim(cores).cpu(), std::nullopt);
  one.reset();
  EXPECT_EQ(CpuClaim(cores).cpu(), first);
}

TEST(CoresTest, APinnedThreadHasOnlyThatCpu) {
  const int last = Cores::OfThisProcess().siblings.back().back();
  std::jthread([last] {
    PinThread(last);
    EXPECT_THAT(Cores::OfThisProcess().InOrderOfUse(0), testing::ElementsAre(last));
  }).join();
}

}  // namespace

}  // namespace assay
