#include "solvers/sdk/cpu_stopwatch.h"

#include <chrono>
#include <ctime>
#include <thread>

#include "gtest/gtest.h"

namespace assay::sdk::internal {
namespace {

void UseCpu(std::chrono::milliseconds time) {
  const std::clock_t end = std::clock() + (time.count() * CLOCKS_PER_SEC / 1000);
  while (std::clock() <= end) {
  }
}

TEST(CpuStopwatchTest, CountsTheWorkOfEveryThread) {
  constexpr std::chrono::milliseconds kWork(5);
  const CpuStopwatch stopwatch;
  std::thread(UseCpu, kWork).join();
  EXPECT_GE(stopwatch.Elapsed(), kWork);
}

TEST(CpuStopwatchTest, CountsNeitherSleepNorEarlierWork) {
  constexpr std::chrono::milliseconds kSpan(100);
  const CpuStopwatch earlier;
  UseCpu(kSpan);
  const CpuStopwatch stopwatch;
  std::this_thread::sleep_for(kSpan);
  EXPECT_LT(stopwatch.Elapsed(), kSpan);
  EXPECT_GE(earlier.Elapsed(), kSpan);
}

}  // namespace
}  // namespace assay::sdk::internal
