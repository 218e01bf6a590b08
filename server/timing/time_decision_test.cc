#include "server/timing/time_decision.h"

#include <array>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "gtest/gtest.h"

namespace assay {

namespace {

TimedRun Ended(double time, double most = 1, double least = 1) {
  return {.time = time, .slowdown = {.least = least, .most = most}};
}

TimedRun Stopped(double time, double most = 1, bool shared_core = false) {
  return {
      .time = time, .was_stopped = true, .slowdown = {.most = most}, .shared_core = shared_core};
}

std::string Decided(const std::vector<TimedRun>& runs) {
  const TimeDecision decision = DecideOnTime(runs);
  if (decision.outcome == TimeDecision::Outcome::kRunAgain)
    return absl::StrFormat("again until %g", decision.stop);
  return absl::StrFormat(
      "%s at %.2f%s", decision.outcome == TimeDecision::Outcome::kWithin ? "within" : "over",
      runs[decision.run].time / decision.slowdown, decision.is_uncertain ? "?" : "");
}

TEST(TimeDecisionTest, OnAQuietHostOnlyABorderlineRunIsRepeated) {
  EXPECT_EQ(Decided({Stopped(1.2)}), "over at 1.20");
  EXPECT_EQ(Decided({Ended(1.1)}), "again until 1.2");
  EXPECT_EQ(Decided({Ended(1.1), Ended(1.05)}), "again until 1.2");
  EXPECT_EQ(Decided({Ended(1.1), Ended(1.05), Ended(1.07)}), "over at 1.07");
}

TEST(TimeDecisionTest, NoiseThatSlowsAllWorkIsTakenOffAtOnce) {
  EXPECT_EQ(Decided({Ended(1.1, 1.3, 1.25)}), "within at 0.88");
  EXPECT_EQ(Decided({Ended(1.9, 1.5, 1.5)}), "over at 1.27");
}

TEST(TimeDecisionTest, ARunThatNoiseMayHaveStoppedGetsMoreTime) {
  EXPECT_EQ(Decided({Stopped(1.2, 1.3)}), "again until 2");
  EXPECT_EQ(Decided({Stopped(1.2, 1, true)}), "again until 2");
  EXPECT_EQ(Decided({Stopped(1.2, 1.3), Stopped(2, 2, true)}), "over at 2.00");
}

TEST(TimeDecisionTest, ARunBesideOtherTestsIsOverOnlyBeyondWhatTheyMayHaveCost) {
  const auto beside = [](TimedRun run) {
    run.ran_beside_other_tests = true;
    return run;
  };
  EXPECT_EQ(Decided({beside(Ended(1.45))}), "again until 1.2");
  EXPECT_EQ(Decided({beside(Stopped(1.5))}), "over at 1.50");
  EXPECT_EQ(Decided({beside(Ended(1.1)), Ended(1.1), Ended(1.1)}), "again until 1.2");
}

TEST(TimeDecisionTest, EvenNoiseBuysNoMoreThanTheBorderline) {
  EXPECT_EQ(Decided(std::vector(5, Ended(1.25, kMaxSlowdown))), "over at 1.04?");
}

TEST(TimeDecisionTest, TheEstimateFollowsHowTheProgramRespondsToNoise) {
  std::vector<TimedRun> steady;
  std::vector<TimedRun> slowed;
  for (const double noise : {1.5, 2.0, 1.4, 1.9, 1.6}) {
    steady.push_back(Ended(1.25, noise));
    slowed.push_back(Ended(0.8 * noise, noise));
  }
  EXPECT_EQ(Decided({steady.begin(), steady.end() - 1}), "again until 2");
  EXPECT_EQ(Decided(steady), "over at 1.22?");
  EXPECT_EQ(Decided(slowed), "within at 0.82?");
  EXPECT_EQ(Decided(std::vector(5, Ended(1.1, 1.44))), "within at 0.92?");
}

TEST(TimeDecisionTest, ProbesCountUpToAClampAndTheCacheOnlyForALargerProgram) {
  const ProbeTimes quiet = {.serial_arithmetic = 1, .parallel_arithmetic = 2, .cache = 4};
  const std::array<ProbeTimes, 2> probes = {
      {{.serial_arithmetic = 0.5, .parallel_arithmetic = 2, .cache = 400},
       {.serial_arithmetic = 0.5, .parallel_arithmetic = 3, .cache = 4}}};
  EXPECT_EQ(Slowdown::Of(probes, quiet, 1 << 20).most, 1.25);
  EXPECT_EQ(Slowdown::Of(probes, quiet, 8 << 20).most, kMaxSlowdown);
  EXPECT_EQ(Slowdown::Of(probes, quiet, 8 << 20).least, 1);
}

// A program's true time is known here, and the probes see the noise as it is.
TEST(TimeDecisionTest, ACertainVerdictIsRightAndAnyStaysWithinTheBudget) {
  std::mt19937 random(17);  // NOLINT(bugprone-random-generator-seed): seeded on purpose.
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  int wrong_estimates = 0;
  for (int round = 0; round < 5000; ++round) {
    const double truth = between(0.5, 2.5);
    const double sensitivity = between(0, 1);
    std::vector<TimedRun> runs;
    TimeDecision decision;
    while (decision.outcome == TimeDecision::Outcome::kRunAgain) {
      const double least = between(1, 1.2);
      const double most = between(least, kMaxSlowdown);
      const double time = truth * least * std::pow(most / least, sensitivity);
      runs.push_back({.time = std::min(time, decision.stop),
                      .was_stopped = time > decision.stop,
                      .slowdown = {.least = least, .most = most}});
      decision = DecideOnTime(runs);
    }
    const bool passed = decision.outcome == TimeDecision::Outcome::kWithin;
    ASSERT_LE(runs.size(), kMaxTimedRuns);
    ASSERT_EQ(passed,
              !runs[decision.run].was_stopped && runs[decision.run].time <= decision.slowdown);
    ASSERT_TRUE(decision.is_uncertain || passed == (truth <= 1)) << "round " << round;
    wrong_estimates += (truth < 0.8 && !passed) || (truth > 1.25 && passed) ? 1 : 0;
  }
  EXPECT_LE(wrong_estimates, 5);
}

}  // namespace

}  // namespace assay
