#ifndef SERVER_TIMING_SITE_TIMING_H_
#define SERVER_TIMING_SITE_TIMING_H_

#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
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
  // That of the machine that limits are for, or 0 if no host is calibrated.
  double limits_speed = 0;
};

// What all hosts of a site agree on about time. Thread-safe.
class SiteTiming {
 public:
  virtual ~SiteTiming() = default;

  virtual absl::StatusOr<TimeScale> Scale() = 0;

  // The time limit that is stored under `name`. If there is none, stores what `derive` gives,
  // unless another host is first.
  virtual absl::StatusOr<absl::Duration> SettleLimit(
      const std::string& name, absl::FunctionRef<absl::StatusOr<absl::Duration>()> derive) = 0;
};

}  // namespace assay

#endif  // SERVER_TIMING_SITE_TIMING_H_
