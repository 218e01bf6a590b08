#ifndef SERVER_TIMING_SITE_TIMING_H_
#define SERVER_TIMING_SITE_TIMING_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/timing/probe.h"

namespace assay {

// How this host's times become those that limits are for. By default they stay as measured.
struct TimeScale {
  // How many times slower this host is, when it is quiet.
  double factor = 1;
  // What probes take then. Without it, runs are not probed.
  std::optional<ProbeTimes> quiet;
  // That of the machine that limits are for, if an operator has stated it.
  std::optional<double> stated_speed;

  enum class Source { kNone, kCalibration, kTurnedOff };
  Source source = Source::kNone;
};

struct DerivedLimit {
  absl::Duration cpu_time;
  // How many solutions were left out, because the host lacked their languages.
  int64_t left_out = 0;
};

// What all hosts of a site agree on about time. Thread-safe.
class SiteTiming {
 public:
  virtual ~SiteTiming() = default;

  virtual absl::StatusOr<TimeScale> Scale() = 0;

  virtual absl::StatusOr<std::optional<DerivedLimit>> FindLimit(const std::string& name) = 0;
  // Keeps a stored one that left out no more solutions. Returns the one that holds.
  virtual absl::StatusOr<DerivedLimit> SettleLimit(const std::string& name,
                                                   const DerivedLimit& limit) = 0;
};

}  // namespace assay

#endif  // SERVER_TIMING_SITE_TIMING_H_
