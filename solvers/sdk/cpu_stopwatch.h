#ifndef SOLVERS_SDK_CPU_STOPWATCH_H_
#define SOLVERS_SDK_CPU_STOPWATCH_H_

#include <chrono>

namespace assay::sdk::internal {

// Measures the CPU time of all this process's threads, to within 50 µs for each. Reading the CPU
// clock is a system call, which costs more than solving a small input, so shorter spans go by the
// wall clock.
class CpuStopwatch {
 public:
  CpuStopwatch();

  std::chrono::nanoseconds Elapsed() const;

 private:
  std::chrono::steady_clock::time_point wall_start_;
  std::chrono::nanoseconds cpu_start_;
};

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_CPU_STOPWATCH_H_
