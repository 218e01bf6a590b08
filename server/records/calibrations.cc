#include "server/records/calibrations.h"

#include <cmath>
#include <cstdint>
#include <map>
#include <ranges>

#include "absl/strings/str_cat.h"
#include "server/timing/calibration.h"

namespace assay {

namespace {

using CalibrationsByHost = std::map<std::string, v1::Calibration>;

constexpr double kStoredUnitsOfSpeed = 1000;

int64_t StoredSpeed(double speed) { return std::llround(speed * kStoredUnitsOfSpeed); }

// Fills in the `hosts` that are calibrated, and adds all others that are if `only` is empty.
absl::Status ReadCalibrations(Connections& connections, std::string_view only,
                              CalibrationsByHost& hosts) {
  ASSIGN_OR_RETURN(const auto reader, connections.Reader());
  RETURN_IF_ERROR(reader->Query(
      "SELECT host, calibration FROM calibrations WHERE $1 = '' OR host = $1", {only},
      [&](const Database::Row& row) {
        if (hosts[std::string(row.Bytes(0))].ParseFromString(row.Bytes(1))) return absl::OkStatus();
        return absl::DataLossError(absl::StrCat("the calibration of ", row.Bytes(0),
                                                " is damaged; run assay calibrate there"));
      }));
  ASSIGN_OR_RETURN(const int64_t speed,
                   reader->SelectInt("SELECT value FROM counters WHERE name = 'limits_speed'"));
  for (auto& [name, host] : hosts) {
    host.set_host(name);
    SetLimitsSpeed(static_cast<double>(speed) / kStoredUnitsOfSpeed, host);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status StoreCalibration(Connections& connections, const v1::Calibration& calibration) {
  return connections.Commit([&](Database& database) {
    RETURN_IF_ERROR(
        database.Run("INSERT INTO calibrations VALUES ($1, $2) ON CONFLICT (host) DO UPDATE SET "
                     "calibration = $2",
                     {calibration.host(), Database::Blob{calibration.SerializeAsString()}}));
    return database.Run("UPDATE counters SET value = $1 WHERE name = 'limits_speed' AND value = 0",
                        {StoredSpeed(calibration.speed())});
  });
}

absl::Status StoreLimitsSpeed(Connections& connections, double speed) {
  return connections.Commit([&](Database& database) {
    return database.Run("UPDATE counters SET value = $1 WHERE name = 'limits_speed'",
                        {StoredSpeed(speed)});
  });
}

absl::StatusOr<v1::Calibration> SelectCalibration(Connections& connections, std::string_view host) {
  CalibrationsByHost hosts = {{std::string(host), {}}};
  RETURN_IF_ERROR(ReadCalibrations(connections, host, hosts));
  return hosts.begin()->second;
}

absl::StatusOr<std::vector<v1::Calibration>> SelectCalibrations(
    Connections& connections, const std::vector<std::string>& others) {
  CalibrationsByHost hosts;
  for (const std::string& name : others) hosts.try_emplace(name);
  RETURN_IF_ERROR(ReadCalibrations(connections, "", hosts));
  const auto all = std::views::values(hosts);
  return std::vector(all.begin(), all.end());
}

absl::StatusOr<std::optional<absl::Duration>> SelectDerivedLimit(Connections& connections,
                                                                 std::string_view name) {
  ASSIGN_OR_RETURN(const auto reader, connections.Reader());
  ASSIGN_OR_RETURN(const int64_t limit,
                   reader->SelectInt("SELECT cpu_ns FROM derived_limits WHERE name = $1", {name}));
  return limit == 0 ? std::nullopt : std::optional(absl::Nanoseconds(limit));
}

absl::Status StoreDerivedLimit(Connections& connections, std::string_view name,
                               absl::Duration limit) {
  return connections.Commit([&](Database& database) {
    return database.Run("INSERT INTO derived_limits VALUES ($1, $2) ON CONFLICT (name) DO NOTHING",
                        {name, absl::ToInt64Nanoseconds(limit)});
  });
}

}  // namespace assay
