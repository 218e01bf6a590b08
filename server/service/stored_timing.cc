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
  if (!scales_) return TimeScale{.source = TimeScale::Source::kTurnedOff};
  const absl::MutexLock lock(mutex_);
  if (!stored_ || absl::Now() >= next_reading_) {
    const absl::StatusOr<v1::Calibration> host =
        SelectCalibration(connections_, Printable(HostName()));
    if (host.ok()) stored_ = ScaleOf(*host);
    // With an earlier reading, judging goes on while the database is away.
    if (!stored_) return host.status();
    next_reading_ = absl::Now() + absl::Seconds(1);
  }
  TimeScale scale = *stored_;
  if (!scale.quiet) scale.quiet = guessed_;
  return scale;
}

absl::StatusOr<std::optional<DerivedLimit>> StoredTiming::FindLimit(const std::string& name) {
  return SelectDerivedLimit(connections_, name);
}

absl::StatusOr<DerivedLimit> StoredTiming::SettleLimit(const std::string& name,
                                                       const DerivedLimit& limit) {
  RETURN_IF_ERROR(StoreDerivedLimit(connections_, name, limit));
  ASSIGN_OR_RETURN(const std::optional<DerivedLimit> stored, FindLimit(name));
  return stored.value_or(limit);
}

}  // namespace assay
