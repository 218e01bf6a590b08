// Whether a program keeps its time limit, given runs on a host that may have slowed them.

#ifndef SERVER_TIMING_TIME_DECISION_H_
#define SERVER_TIMING_TIME_DECISION_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "server/timing/probe.h"

namespace assay {

// A first run is stopped at this multiple of the limit.
inline constexpr double kBorderline = 1.2;
// What a run may have lost to its submission's other tests, as a multiple of the limit.
inline constexpr double kLossToOtherTests = 0.3;
// No run is credited with more, whatever the probes say.
inline constexpr double kMaxSlowdown = 2;
inline constexpr size_t kMaxTimedRuns = 5;

// A smaller program is taken to stay in its core's own cache.
constexpr bool UsesSharedCache(int64_t peak_memory_bytes) { return peak_memory_bytes > 2 << 20; }

// Noise slows one kind of work more than another, and a program's kind is unknown. So probes only
// bound the factor by which its run was slowed.
struct Slowdown {
  static Slowdown Of(std::span<const ProbeTimes> probes, const ProbeTimes& quiet,
                     int64_t peak_memory_bytes);

  double least = 1;
  double most = 1;
};

struct TimedRun {
  // As a multiple of the limit on this host.
  double time = 0;
  // If so, it needed more than `time`.
  bool was_stopped = false;
  Slowdown slowdown;
  // Whether other processes took turns on its core, and so pushed its data out of the cache. They
  // may have gone before the probe.
  bool shared_core = false;
  bool ran_beside_other_tests = false;
};

struct TimeDecision {
  enum class Outcome { kWithin, kOver, kRunAgain };

  Outcome outcome = Outcome::kRunAgain;
  // For kRunAgain: where to stop that run, as a multiple of the limit.
  double stop = kBorderline;
  // Otherwise: the position of the run that counts, and what to divide its time by.
  size_t run = 0;
  double slowdown = 1;
  bool is_uncertain = false;
};

// To be asked after each run, until the outcome is not kRunAgain.
TimeDecision DecideOnTime(std::span<const TimedRun> runs);

}  // namespace assay

#endif  // SERVER_TIMING_TIME_DECISION_H_
