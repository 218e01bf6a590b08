#include "solvers/sdk/cpu_stopwatch.h"

#include <pthread.h>

#include <ctime>
#include <optional>

namespace assay::sdk::internal {
namespace {

using WallClock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kPrecision(50);

struct CpuReading {
  std::chrono::nanoseconds value{};
  WallClock::time_point expires;
};

thread_local std::optional<CpuReading> last_reading;

std::chrono::nanoseconds CpuTime() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace

CpuStopwatch::CpuStopwatch() : wall_start_(WallClock::now()) {
  // A child's CPU clock starts from zero.
  [[maybe_unused]] static const int kRegistered =
      pthread_atfork(nullptr, nullptr, [] { last_reading.reset(); });
  if (!last_reading || wall_start_ >= last_reading->expires) {
    last_reading = {.value = CpuTime(), .expires = wall_start_ + kPrecision};
    wall_start_ = WallClock::now();
  }
  cpu_start_ = last_reading->value;
}

std::chrono::nanoseconds CpuStopwatch::Elapsed() const {
  const std::chrono::nanoseconds wall = WallClock::now() - wall_start_;
  return wall < kPrecision ? wall : CpuTime() - cpu_start_;
}

}  // namespace assay::sdk::internal
