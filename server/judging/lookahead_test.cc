#include "server/judging/lookahead.h"

#include <algorithm>
#include <atomic>
#include <random>
#include <string>
#include <vector>

#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "gtest/gtest.h"

namespace assay {

namespace {

TestRun RunNamed(int index, bool passes = true) {
  TestRun run;
  run.result.set_name(std::to_string(index));
  run.result.set_verdict(passes ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER);
  return run;
}

int CountSpare(SpareSlots& spare) {
  int count = 0;
  while (spare.TryBorrow()) ++count;
  return count;
}

// Test 1 runs until it is stopped. Test 0 waits for it to start, and then calls `meanwhile_`.
class LookaheadTest : public testing::Test {
 protected:
  void GetFirst(absl::Duration patience) {
    const auto run = [this](int index, bool, const StopToken& stop) -> absl::StatusOr<TestRun> {
      if (index == 0) {
        EXPECT_TRUE(started_.WaitForNotificationWithTimeout(kLong));
        meanwhile_();
        return RunNamed(0, /*passes=*/false);
      }
      started_.Notify();
      while (!stop.requested()) absl::SleepFor(absl::Milliseconds(1));
      stopped_.Notify();
      return stop.Check();
    };
    Lookahead lookahead(run, {patience, kLong}, spare_, stop_);
    EXPECT_EQ(lookahead.Get(0).value().result.name(), "0");
  }

  void AwaitStop() { EXPECT_TRUE(stopped_.WaitForNotificationWithTimeout(kLong)); }

  static constexpr absl::Duration kLong = absl::Minutes(1);
  SpareSlots spare_{1};
  const StopToken stop_;
  absl::Notification started_;
  absl::Notification stopped_;
  std::function<void()> meanwhile_ = [] {};
};

TEST_F(LookaheadTest, TheNextTestRunsEarlyAndIsStoppedIfNobodyAsks) {
  GetFirst(kLong);
  EXPECT_TRUE(stopped_.HasBeenNotified());
  EXPECT_EQ(CountSpare(spare_), 1);
}

TEST_F(LookaheadTest, ASlowTestIsLeftAlone) {
  meanwhile_ = [this] { AwaitStop(); };
  GetFirst(absl::Milliseconds(500));
}

TEST_F(LookaheadTest, AJobThatStartsGetsItsSlotBack) {
  meanwhile_ = [this] {
    spare_.Take();
    AwaitStop();
  };
  GetFirst(10 * kLong);
  EXPECT_EQ(CountSpare(spare_), 0);
  spare_.GiveBack();
  EXPECT_EQ(CountSpare(spare_), 1);
}

TEST_F(LookaheadTest, ASlowEarlyTestStopsByItselfAndRunsAloneOnceItIsAskedFor) {
  const auto run = [this](int index, bool is_beside_others,
                          const StopToken& stop) -> absl::StatusOr<TestRun> {
    if (index == 0) started_.WaitForNotification();
    if (index == 0 || !is_beside_others) return RunNamed(index);
    started_.Notify();
    while (!stop.requested()) absl::SleepFor(absl::Milliseconds(1));
    stopped_.Notify();
    return absl::CancelledError();
  };
  Lookahead lookahead(run, {kLong, absl::Milliseconds(200)}, spare_, stop_);
  ASSERT_TRUE(lookahead.Get(0).ok());
  AwaitStop();
  spare_.Take();
  EXPECT_EQ(lookahead.Get(1).value().result.name(), "1");
}

TEST_F(LookaheadTest, AnyOrderOfAskingGetsEachTestsOwnResultWithinTheSlots) {
  std::mt19937 random(17);  // NOLINT(bugprone-random-generator-seed): seeded on purpose.
  for (int round = 0; round < 200; ++round) {
    const int slots = 1 + (round % 4);
    std::vector<int> fates;  // 0 is an error, 1 a failure, and 2 never runs early.
    std::vector<absl::Duration> patience;
    std::vector<int> order;
    for (int index = 0; index < 12; ++index) {
      fates.push_back(static_cast<int>(random() % 10));
      patience.push_back(fates.back() == 2 ? absl::ZeroDuration() : kLong);
      if (random() % 5 != 0) order.push_back(index);
    }
    if (round % 3 == 0) std::ranges::shuffle(order, random);
    std::atomic<int> running = 0;
    std::atomic<int> asked = -1;
    const auto run = [&](int index, bool is_beside_others,
                         const StopToken& stop) -> absl::StatusOr<TestRun> {
      EXPECT_LE(++running, is_beside_others ? slots : 1);
      EXPECT_TRUE(fates[index] != 2 || index == asked);
      absl::SleepFor(absl::Microseconds(40 * fates[index]));
      --running;
      RETURN_IF_ERROR(stop.Check());
      if (fates[index] == 0) return absl::InternalError(std::to_string(index));
      return RunNamed(index, fates[index] != 1);
    };
    SpareSlots spare(slots - 1);
    {
      Lookahead lookahead(run, patience, spare, stop_);
      for (const int index : order) {
        const absl::StatusOr<TestRun> got = lookahead.Get(asked = index);
        ASSERT_EQ(got.ok(), fates[index] != 0) << got.status();
        ASSERT_EQ(got.ok() ? got->result.name() : got.status().message(), std::to_string(index));
      }
    }
    ASSERT_EQ(CountSpare(spare), slots - 1);
  }
}

}  // namespace

}  // namespace assay
