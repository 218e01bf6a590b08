#include "server/service/stored_timing.h"

#include "absl/time/clock.h"
#include "server/os/host.h"
#include "server/records/calibrations.h"
#include "server/text/escape.h"
#include "server/timing/calibration.h"

namespace assay {

void StoredTiming::GuessQuietTimesIfUnknown() {
  if (scales_ && !Scale().value_or(TimeScale()).quiet) guessed_ = GuessQuietTimes();
}

absl::StatusOr<TimeScale> StoredTiming::Scale() {
  const absl::MutexLock lock(mutex_);
  if (!stored_ || absl::Now() >= next_reading_) {
    const absl::StatusOr<v1::Calibration> host =
        SelectCalibration(connections_, Printable(HostName()));
    if (host.ok()) stored_ = ScaleOf(*host);
    // With an earlier reading, judging goes on while the database is away.
    if (!stored_) return host.status();
    next_reading_ = absl::Now() + absl::Seconds(1);
  }
  if (!scales_) return TimeScale{.limits_speed = stored_->limits_speed};
  TimeScale scale = *stored_;
  if (!scale.quiet) scale.quiet = guessed_;
  return scale;
}

absl::StatusOr<absl::Duration> StoredTiming::SettleLimit(
    const std::string& name, absl::FunctionRef<absl::StatusOr<absl::Duration>()> derive) {
  ASSIGN_OR_RETURN(std::optional<absl::Duration> stored, SelectDerivedLimit(connections_, name));
  if (stored) return *stored;
  ASSIGN_OR_RETURN(const absl::Duration derived, derive());
  RETURN_IF_ERROR(StoreDerivedLimit(connections_, name, derived));
  ASSIGN_OR_RETURN(stored, SelectDerivedLimit(connections_, name));
  return stored.value_or(derived);
}

}  // namespace assay
