// What the benchmarks share. Any failure ends the program.

#ifndef TOOLS_BENCH_MEASURE_H_
#define TOOLS_BENCH_MEASURE_H_

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/log/check.h"
#include "server/os/file.h"

namespace assay::bench {

template <typename T>
T Must(absl::StatusOr<T> result) {
  CHECK_OK(result.status());
  return *std::move(result);
}

double Seconds(const std::function<void()>& work);
double Median(std::vector<double> values);

// Calls a second, when `callers` threads share the calls numbered from 0 to `count` - 1.
double Rate(int callers, int count, const std::function<void(int caller, int number)>& call);

// Runs two measurements in turn, five times, so that both meet the same noise. Gives their medians.
std::pair<double, double> Alternate(const std::function<double()>& first,
                                    const std::function<double()>& second);

// The cheapest way to run a program found on PATH. Returns its wait status.
int Spawn(std::vector<std::string> arguments, const Path& input = "/dev/null",
          const Path& output = "/dev/null");

}  // namespace assay::bench

#endif  // TOOLS_BENCH_MEASURE_H_
