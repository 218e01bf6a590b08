#include "server/timing/probe.h"

#include <sys/mman.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <memory>

namespace assay {

namespace {

constexpr uint64_t kMultiplier = 6364136223846793005;

std::chrono::nanoseconds ThreadCpuTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// Keeps the compiler from dropping, merging or vectorising the steps that make a value.
void Use(uint64_t& value) { asm volatile("" : "+r"(value)); }

template <typename Step>
double NanosecondsEach(std::chrono::milliseconds length, Step step) {
  constexpr int kStepsAtOnce = 100'000;
  const std::chrono::nanoseconds start = ThreadCpuTime();
  for (int64_t steps = kStepsAtOnce;; steps += kStepsAtOnce) {
    for (int i = 0; i < kStepsAtOnce; ++i) step();
    const std::chrono::nanoseconds spent = ThreadCpuTime() - start;
    if (spent >= length) return static_cast<double>(spent.count()) / static_cast<double>(steps);
  }
}

double TimeSerialArithmetic() {
  return NanosecondsEach(std::chrono::milliseconds(2), [value = uint64_t{1}]() mutable {
    value = (value * kMultiplier) + 1;
    value ^= value >> 29;
    Use(value);
  });
}

double TimeParallelArithmetic() {
  return NanosecondsEach(std::chrono::milliseconds(3),
                         [values = std::array<uint64_t, 4>{1, 2, 3, 4}]() mutable {
#pragma GCC unroll 4
                           for (uint64_t& value : values) {
                             value ^= value << 13;
                             value ^= value >> 7;
                             Use(value);
                           }
                         });
}

double TimeCache() {
  constexpr int kIndexBits = 20;
  constexpr size_t kPage = 4096;
  struct alignas(kPage) Table {
    std::array<volatile uint32_t, 1 << kIndexBits> cells;
  };
  const auto table = std::make_unique_for_overwrite<Table>();
  madvise(table.get(), sizeof(Table), MADV_NOHUGEPAGE);  // As for programs.
  for (volatile uint32_t& cell : table->cells) cell = 0;
  // Long enough to span several time slices of a process that shares the core.
  return NanosecondsEach(std::chrono::milliseconds(16),
                         [&cells = table->cells, value = uint64_t{1}]() mutable {
                           value = (value * kMultiplier) + 1;
                           volatile uint32_t& cell = cells[value >> (64 - kIndexBits)];
                           cell = cell + 1;
                         });
}

}  // namespace

ProbeTimes Probe() {
  const double cache = TimeCache();  // It comes first, and so wakes a core that was idle.
  return {.serial_arithmetic = TimeSerialArithmetic(),
          .parallel_arithmetic = TimeParallelArithmetic(),
          .cache = cache};
}

}  // namespace assay
