// Short, fixed pieces of work, whose CPU time tells how fast a core is at the moment.

#ifndef SERVER_TIMING_PROBE_H_
#define SERVER_TIMING_PROBE_H_

namespace assay {

// In nanoseconds for a step. Calibrations store these, so a probe's work must never change.
struct ProbeTimes {
  // Each instruction waits for the one before, so only the clock rate matters.
  double serial_arithmetic = 0;
  // It fills the core's units, which a busy SMT sibling takes half of.
  double parallel_arithmetic = 0;
  // Random writes to 4 MiB, which other cores push out of the shared cache.
  double cache = 0;
};

// Takes about 25 ms of CPU time.
ProbeTimes Probe();

}  // namespace assay

#endif  // SERVER_TIMING_PROBE_H_
