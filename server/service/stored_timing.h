#ifndef SERVER_SERVICE_STORED_TIMING_H_
#define SERVER_SERVICE_STORED_TIMING_H_

#include <optional>
#include <string>

#include "absl/synchronization/mutex.h"
#include "server/db/connections.h"
#include "server/timing/site_timing.h"

namespace assay {

// The real SiteTiming, which the database holds.
class StoredTiming final : public SiteTiming {
 public:
  StoredTiming(Connections& connections, bool scales)
      : connections_(connections), scales_(scales) {}

  // Lets a host that is not calibrated allow for noise all the same. Call it before jobs start.
  void GuessQuietTimesIfUnknown();

  // It may be a second old.
  absl::StatusOr<TimeScale> Scale() override;
  absl::StatusOr<std::optional<DerivedLimit>> FindLimit(const std::string& name) override;
  absl::StatusOr<DerivedLimit> SettleLimit(const std::string& name,
                                           const DerivedLimit& limit) override;

 private:
  Connections& connections_;
  const bool scales_;
  std::optional<ProbeTimes> guessed_;
  absl::Mutex mutex_;
  std::optional<TimeScale> stored_ ABSL_GUARDED_BY(mutex_);
  absl::Time next_reading_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace assay

#endif  // SERVER_SERVICE_STORED_TIMING_H_
