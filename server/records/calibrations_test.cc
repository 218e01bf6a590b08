#include "server/records/calibrations.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "gtest/gtest.h"
#include "server/testing/storage_test_base.h"

namespace assay {

namespace {

class CalibrationsTest : public StorageTestBase {
 protected:
  void Calibrate(const std::string& host, double speed) {
    v1::Calibration calibration;
    calibration.set_host(host);
    calibration.set_speed(speed);
    ASSERT_EQ(StoreCalibration(connections_, calibration), absl::OkStatus());
    absl::SleepFor(absl::Milliseconds(1));  // So that the clock tells which came first.
  }

  // Each host's factor, which must be the same whether it is read alone or in the list.
  std::string Factors() {
    std::string text;
    const std::vector<v1::Calibration> hosts =
        SelectCalibrations(connections_, {"new", "slow"}).value();
    for (const v1::Calibration& host : hosts) {
      EXPECT_EQ(SelectCalibration(connections_, host.host()).value().time_factor(),
                host.time_factor());
      absl::StrAppend(&text, host.host(), "=", host.time_factor(), " ");
    }
    return text;
  }

  Connections& connections_ = storage_->connections();
};

INSTANTIATE_TEST_SUITE_P(, CalibrationsTest, StorageTestBase::BothEngines(),
                         StorageTestBase::NameOf);

TEST_P(CalibrationsTest, LimitsAreForTheFirstHostUntilASpeedIsStated) {
  EXPECT_EQ(Factors(), "new=1 slow=1 ");
  Calibrate("slow", 0.5);
  Calibrate("fast", 2);
  EXPECT_EQ(Factors(), "fast=0.25 new=1 slow=1 ");
  Calibrate("slow", 1);
  EXPECT_EQ(Factors(), "fast=0.5 new=1 slow=1 ");
  ASSERT_EQ(StoreLimitsSpeed(connections_, 3), absl::OkStatus());
  EXPECT_EQ(Factors(), "fast=1.5 new=1 slow=3 ");
}

TEST_P(CalibrationsTest, ADerivedLimitGivesWayOnlyToOneFromMoreSolutions) {
  const auto settle = [&](int seconds, int left_out) {
    EXPECT_EQ(StoreDerivedLimit(connections_, "r", {absl::Seconds(seconds), left_out}),
              absl::OkStatus());
    return absl::ToInt64Seconds(SelectDerivedLimit(connections_, "r").value().value().cpu_time);
  };
  EXPECT_FALSE(SelectDerivedLimit(connections_, "r").value());
  EXPECT_EQ(settle(1, 2), 1);
  EXPECT_EQ(settle(2, 2), 1);
  EXPECT_EQ(settle(3, 0), 3);
  EXPECT_EQ(settle(4, 1), 3);
}

}  // namespace

}  // namespace assay
