// Hosts' speeds, and the time limits that were derived on them.

#ifndef SERVER_RECORDS_CALIBRATIONS_H_
#define SERVER_RECORDS_CALIBRATIONS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "assay/v1/grader_service.pb.h"
#include "server/db/connections.h"
#include "server/timing/site_timing.h"

namespace assay {

// Replaces the host's earlier one.
absl::Status StoreCalibration(Connections& connections, const v1::Calibration& calibration);
absl::Status StoreLimitsSpeed(Connections& connections, double speed);

// These have `limits_speed` and `time_factor`, even for a host that is not calibrated.
absl::StatusOr<v1::Calibration> SelectCalibration(Connections& connections, std::string_view host);
// In order of name: all that are calibrated, and `others`.
absl::StatusOr<std::vector<v1::Calibration>> SelectCalibrations(
    Connections& connections, const std::vector<std::string>& others);

absl::StatusOr<std::optional<DerivedLimit>> SelectDerivedLimit(Connections& connections,
                                                               std::string_view name);
// Keeps a stored one that left out no more solutions.
absl::Status StoreDerivedLimit(Connections& connections, std::string_view name,
                               const DerivedLimit& limit);

}  // namespace assay

#endif  // SERVER_RECORDS_CALIBRATIONS_H_
