#include "server/timing/calibration.h"

#include <vector>

#include "gtest/gtest.h"

namespace assay {

namespace {

// Twenty probes, of which `disturbed` have found the cache this many times slower.
std::vector<ProbeTimes> ProbesOf(double time, int disturbed = 0, double slowdown = 1) {
  std::vector<ProbeTimes> probes(
      20, {.serial_arithmetic = time, .parallel_arithmetic = time, .cache = time});
  for (int i = 0; i < disturbed; ++i) probes[i].cache *= slowdown;
  return probes;
}

TEST(CalibrationTest, SpeedIsThatOfTheQuietProbes) {
  const double speed = Summarise(ProbesOf(1), ProbesOf(1)).speed();
  EXPECT_NEAR(Summarise(ProbesOf(2), ProbesOf(2)).speed(), speed / 2, 0.001);
  EXPECT_EQ(Summarise(ProbesOf(1, 12, 3), ProbesOf(5)).speed(), speed);
}

TEST(CalibrationTest, FitnessFollowsTheWorseNoise) {
  EXPECT_EQ(Summarise(ProbesOf(1, 1, 9), ProbesOf(1, 5, 1.2)).fitness(),
            v1::Calibration::FITNESS_STEADY);
  EXPECT_EQ(Summarise(ProbesOf(1, 5, 1.5), ProbesOf(1)).fitness(), v1::Calibration::FITNESS_NOISY);
  const v1::Calibration crowded = Summarise(ProbesOf(1), ProbesOf(2));
  EXPECT_EQ(crowded.fitness(), v1::Calibration::FITNESS_UNFIT);
  EXPECT_EQ(crowded.idle_noise(), 0);
  EXPECT_EQ(crowded.busy_noise(), 1);
}

TEST(CalibrationTest, TheFactorIsClampedAndIsOneWithoutACalibration) {
  v1::Calibration host = Summarise(ProbesOf(3), ProbesOf(3));
  const auto factor_at = [&](double times_faster) {
    SetLimitsSpeed(host.speed() * times_faster, host);
    return ScaleOf(host).factor;
  };
  EXPECT_EQ(factor_at(2), 2);
  EXPECT_EQ(factor_at(50), 4);
  EXPECT_EQ(factor_at(0.01), 0.25);
  EXPECT_EQ(ScaleOf(host).quiet->cache, 3);
  host.Clear();
  SetLimitsSpeed(2, host);
  EXPECT_EQ(ScaleOf(host).factor, 1);
  EXPECT_FALSE(ScaleOf(host).quiet);
}

}  // namespace

}  // namespace assay
