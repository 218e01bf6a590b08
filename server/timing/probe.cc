#include "server/timing/probe.h"

#include <sys/mman.h>

#include <array>
#include <cstdint>
#include <ctime>
#include <memory>
#include <thread>

#include "absl/time/time.h"
#include "server/os/cores.h"

namespace assay {

namespace {

constexpr uint64_t kMultiplier = 6364136223846793005;

absl::Duration ThreadCpuTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return absl::DurationFromTimespec(time);
}

// Keeps the compiler from dropping, merging or vectorising the steps that make a value.
void Use(uint64_t& value) { asm volatile("" : "+r"(value)); }

template <typename Step>
double NanosecondsEach(absl::Duration length, Step step) {
  constexpr int kStepsAtOnce = 100'000;
  const absl::Duration start = ThreadCpuTime();
  for (int64_t steps = kStepsAtOnce;; steps += kStepsAtOnce) {
    for (int i = 0; i < kStepsAtOnce; ++i) step();
    const absl::Duration spent = ThreadCpuTime() - start;
    if (spent >= length) return absl::ToDoubleNanoseconds(spent / (steps / kStepsAtOnce)) / kStepsAtOnce;
  }
}

double TimeSerialArithmetic() {
  return NanosecondsEach(absl::Milliseconds(2), [value = uint64_t{1}]() mutable {
    value = (value * kMultiplier) + 1;
    value ^= value >> 29;
    Use(value);
  });
}

double TimeParallelArithmetic() {
  return NanosecondsEach(absl::Milliseconds(3), [values = std::array<uint64_t, 4>{1, 2, 3, 4}]() mutable {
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
  return NanosecondsEach(absl::Milliseconds(16), [&cells = table->cells, value = uint64_t{1}]() mutable {
    value = (value * kMultiplier) + 1;
    volatile uint32_t& cell = cells[value >> (64 - kIndexBits)];
    cell = cell + 1;
  });
}

}  // namespace

ProbeTimes Probe(std::optional<int> cpu) {
  ProbeTimes times;
  std::jthread([&] {
    PinThread(cpu);
    times.cache = TimeCache();  // It comes first, and so wakes a core that was idle.
    times.serial_arithmetic = TimeSerialArithmetic();
    times.parallel_arithmetic = TimeParallelArithmetic();
  }).join();
  return times;
}

}  // namespace assay
