#include "server/timing/time_decision.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace assay {

namespace {

using Outcome = TimeDecision::Outcome;

// So many runs that noise cannot explain settle it.
constexpr int kConvincingRuns = 3;

double TimeAlone(const TimedRun& run) {
  return run.time - (run.ran_beside_other_tests ? kLossToOtherTests : 0);
}

bool IsOverDespiteNoise(const TimedRun& run) {
  return run.was_stopped ? TimeAlone(run) >= run.slowdown.most : TimeAlone(run) > run.slowdown.most;
}

bool IsPlainlyOver(const TimedRun& run) {
  if (!IsOverDespiteNoise(run)) return false;
  if (run.time >= kMaxSlowdown) return true;
  return !run.shared_core && (run.was_stopped || TimeAlone(run) >= run.slowdown.most * kBorderline);
}

// From 0, for a program whose time follows the least slowdown, to 1, for one that follows the most.
// It is the slope of a least-squares fit of the logarithms. Where the noise was too even to show
// one, a guess takes over: 1/2, but never worth more than kBorderline, since a contestant can make
// such noise.
double Sensitivity(std::span<const TimedRun> runs) {
  constexpr double kWeightOfGuess = 0.01;
  double count = 0;
  double sum_x = 0;
  double sum_y = 0;
  double sum_xx = 0;
  double sum_xy = 0;
  for (const TimedRun& run : runs) {
    if (run.was_stopped || run.ran_beside_other_tests) continue;
    const double x = std::log(run.slowdown.most / run.slowdown.least);
    const double y = std::log(run.time / run.slowdown.least);
    ++count;
    sum_x += x;
    sum_y += y;
    sum_xx += x * x;
    sum_xy += x * y;
  }
  if (sum_x == 0) return 0;
  const double guess = std::min(0.5, std::log(kBorderline) / (sum_x / count));
  return std::clamp((sum_xy - (sum_x * sum_y / count) + (kWeightOfGuess * guess)) /
                        (sum_xx - (sum_x * sum_x / count) + kWeightOfGuess),
                    0.0, 1.0);
}

// Noise only ever adds time, so the best estimate is the lowest, among the runs that ended.
TimeDecision Estimate(std::span<const TimedRun> runs) {
  const double sensitivity = Sensitivity(runs);
  const auto slowdown_of = [&](const TimedRun& run) {
    return run.slowdown.least * std::pow(run.slowdown.most / run.slowdown.least, sensitivity);
  };
  const auto best = std::ranges::min_element(runs, {}, [&](const TimedRun& run) {
    return std::pair(run.was_stopped, run.time / slowdown_of(run));
  });
  const double slowdown = slowdown_of(*best);
  return {
      .outcome = !best->was_stopped && best->time <= slowdown ? Outcome::kWithin : Outcome::kOver,
      .run = static_cast<size_t>(best - runs.begin()),
      .slowdown = slowdown,
      .is_uncertain = true};
}

}  // namespace

Slowdown Slowdown::Of(std::span<const ProbeTimes> probes, const ProbeTimes& quiet,
                      int64_t peak_memory_bytes) {
  if (probes.empty()) return {};
  const auto mean = [&](double ProbeTimes::* kind) {
    double sum = 0;
    for (const ProbeTimes& probe : probes) sum += probe.*kind / quiet.*kind;
    return std::clamp(sum / static_cast<double>(probes.size()), 1.0, kMaxSlowdown);
  };
  const double serial = mean(&ProbeTimes::serial_arithmetic);
  const double parallel = mean(&ProbeTimes::parallel_arithmetic);
  const double cache = UsesSharedCache(peak_memory_bytes) ? mean(&ProbeTimes::cache) : serial;
  const auto [least, most] = std::minmax({serial, parallel, cache});
  return {.least = least, .most = most};
}

TimeDecision DecideOnTime(std::span<const TimedRun> runs) {
  const TimedRun& last = runs.back();
  TimeDecision decision = {.run = runs.size() - 1, .slowdown = last.slowdown.least};
  if (!last.was_stopped && last.time <= last.slowdown.least) {
    decision.outcome = Outcome::kWithin;
  } else if (IsPlainlyOver(last) ||
             (IsOverDespiteNoise(last) &&
              std::ranges::count_if(runs, IsOverDespiteNoise) >= kConvincingRuns)) {
    decision.outcome = Outcome::kOver;
  } else if (runs.size() >= kMaxTimedRuns) {
    return Estimate(runs);
  } else if (std::ranges::any_of(runs, [](const TimedRun& run) {
               return run.shared_core || run.time < run.slowdown.most;
             })) {
    decision.stop = kMaxSlowdown;
  }
  return decision;
}

}  // namespace assay
