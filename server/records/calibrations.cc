#include "server/records/calibrations.h"

#include <cmath>
#include <cstdint>
#include <map>
#include <ranges>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "server/timing/calibration.h"

namespace assay {

namespace {

using CalibrationsByHost = std::map<std::string, v1::Calibration>;

constexpr double kStoredUnitsOfSpeed = 1000;

// Fills in the `hosts` that are calibrated. It adds all others that are if `only` is empty, and
// otherwise may add one.
absl::Status ReadCalibrations(Connections& connections, std::string_view only,
                              CalibrationsByHost& hosts) {
  ASSIGN_OR_RETURN(const auto reader, connections.Reader());
  ASSIGN_OR_RETURN(const int64_t stated,
                   reader->SelectInt("SELECT value FROM counters WHERE name = 'limits_speed'"));
  double limits_speed = static_cast<double>(stated) / kStoredUnitsOfSpeed;
  const auto read = [&](const Database::Row& row) {
    v1::Calibration& host = hosts[std::string(row.Bytes(0))];
    if (!host.ParseFromString(row.Bytes(1))) {
      return absl::DataLossError(absl::StrCat("the calibration of ", row.Bytes(0),
                                              " is damaged; run assay calibrate there"));
    }
    if (limits_speed == 0) limits_speed = host.speed();
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(reader->Query(
      "SELECT host, calibration FROM calibrations WHERE $1 = '' OR host = $1 OR "
      "first_time_us = (SELECT min(first_time_us) FROM calibrations) ORDER BY first_time_us, host",
      {only}, read));
  for (auto& [name, host] : hosts) {
    host.set_host(name);
    host.set_limits_speed_stated(stated != 0);
    SetLimitsSpeed(limits_speed, host);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status StoreCalibration(Connections& connections, const v1::Calibration& calibration) {
  return connections.Commit([&](Database& database) {
    return database.Run(
        "INSERT INTO calibrations VALUES ($1, now_us(), $2) ON CONFLICT (host) DO UPDATE SET "
        "calibration = $2",
        {calibration.host(), Database::Blob{calibration.SerializeAsString()}});
  });
}

absl::Status StoreLimitsSpeed(Connections& connections, double speed) {
  return connections.Commit([&](Database& database) {
    return database.Run("UPDATE counters SET value = $1 WHERE name = 'limits_speed'",
                        {int64_t{std::lround(speed * kStoredUnitsOfSpeed)}});
  });
}

absl::StatusOr<v1::Calibration> SelectCalibration(Connections& connections, std::string_view host) {
  CalibrationsByHost hosts;
  const v1::Calibration& wanted = hosts[std::string(host)];
  RETURN_IF_ERROR(ReadCalibrations(connections, host, hosts));
  return wanted;
}

absl::StatusOr<std::vector<v1::Calibration>> SelectCalibrations(
    Connections& connections, const std::vector<std::string>& others) {
  CalibrationsByHost hosts;
  for (const std::string& name : others) hosts.try_emplace(name);
  RETURN_IF_ERROR(ReadCalibrations(connections, "", hosts));
  const auto all = std::views::values(hosts);
  return std::vector(all.begin(), all.end());
}

absl::StatusOr<std::optional<DerivedLimit>> SelectDerivedLimit(Connections& connections,
                                                               std::string_view name) {
  ASSIGN_OR_RETURN(const auto reader, connections.Reader());
  std::optional<DerivedLimit> limit;
  RETURN_IF_ERROR(reader->Query("SELECT cpu_ns, left_out FROM derived_limits WHERE name = $1",
                                {name}, [&](const Database::Row& row) {
                                  limit = {.cpu_time = absl::Nanoseconds(row.Int(0)),
                                           .left_out = row.Int(1)};
                                  return absl::OkStatus();
                                }));
  return limit;
}

absl::Status StoreDerivedLimit(Connections& connections, std::string_view name,
                               const DerivedLimit& limit) {
  return connections.Commit([&](Database& database) {
    return database.Run(
        "INSERT INTO derived_limits VALUES ($1, $2, $3) ON CONFLICT (name) DO UPDATE SET cpu_ns = "
        "$2, left_out = $3 WHERE derived_limits.left_out > $3",
        {name, absl::ToInt64Nanoseconds(limit.cpu_time), limit.left_out});
  });
}

}  // namespace assay
