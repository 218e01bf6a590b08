#ifndef SOLVERS_SDK_CPU_TIME_H_
#define SOLVERS_SDK_CPU_TIME_H_

#include <chrono>
#include <ctime>

namespace assay::sdk::internal {

// Of all this process's threads.
inline std::chrono::nanoseconds CpuTime() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_CPU_TIME_H_
