// A host's speed and noise.

#ifndef SERVER_TIMING_CALIBRATION_H_
#define SERVER_TIMING_CALIBRATION_H_

#include <span>

#include "absl/time/time.h"
#include "assay/v1/grader_service.pb.h"
#include "server/os/cores.h"
#include "server/timing/probe.h"
#include "server/timing/site_timing.h"

namespace assay {

// Probes for half of `length` with one slot busy, and for the other half with all. The result has
// no `limits_speed` and no `time_factor`.
v1::Calibration Calibrate(const Cores& cores, int slots, absl::Duration length);

// The same, from probes that have been made. Neither list may be empty.
v1::Calibration Summarise(std::span<const ProbeTimes> idle, std::span<const ProbeTimes> busy);

// For a host that is not calibrated. It takes a tenth of a second.
ProbeTimes GuessQuietTimes();

// Fills in those two fields.
void SetLimitsSpeed(double limits_speed, v1::Calibration& host);

TimeScale ScaleOf(const v1::Calibration& host);

}  // namespace assay

#endif  // SERVER_TIMING_CALIBRATION_H_
