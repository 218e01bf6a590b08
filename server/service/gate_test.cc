#include "server/service/gate.h"

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/service/limits.h"

namespace assay {
namespace {

TEST(Gate, AFloodOfOneKindLeavesRoomForOthers) {
  Gate gate(nullptr, /*max_watchers=*/1);
  {
    const Gate::Admission watcher = gate.Admit({}, CallKind::kWatching).value();
    EXPECT_TRUE(absl::IsResourceExhausted(gate.Admit({}, CallKind::kWatching).status()));
    EXPECT_TRUE(gate.Admit({}, CallKind::kRecords).ok());
    EXPECT_EQ(gate.CallsInProgress()["watching"], 1);
  }
  EXPECT_TRUE(gate.Admit({}, CallKind::kWatching).ok());
}

TEST(Gate, ASubmitterHasItsOwnLimit) {
  Gate gate(nullptr, /*max_watchers=*/100);
  const Caller kim = {.name = "kim", .role = Role::kSubmit};
  std::vector<Gate::Admission> calls;
  calls.reserve(32);
  for (int i = 0; i < 32; ++i) calls.push_back(gate.Admit(kim, CallKind::kWatching).value());
  EXPECT_TRUE(absl::IsResourceExhausted(gate.Admit(kim, CallKind::kRecords).status()));
  EXPECT_TRUE(gate.Admit({.name = "lee", .role = Role::kSubmit}, CallKind::kWatching).ok());
  calls.pop_back();
  EXPECT_TRUE(gate.Admit(kim, CallKind::kRecords).ok());
}

TEST(Gate, LargeRequestsShareABudgetAndSmallOnesPass) {
  Gate gate(nullptr, /*max_watchers=*/1);
  Gate::Admission second = gate.Admit({}, CallKind::kRunning).value();
  {
    Gate::Admission first = gate.Admit({}, CallKind::kRunning).value();
    ASSERT_TRUE(first.Hold(kMaxQueuedBytes).ok());
    EXPECT_TRUE(absl::IsResourceExhausted(second.Hold(kMiB)));
    EXPECT_TRUE(second.Hold(100).ok());
  }
  EXPECT_TRUE(second.Hold(kMiB).ok());
}

TEST(Gate, OneSubmitterCannotTakeTheWholeBudget) {
  Gate gate(nullptr, /*max_watchers=*/1);
  Gate::Admission kims =
      gate.Admit({.name = "kim", .role = Role::kSubmit}, CallKind::kRunning).value();
  ASSERT_TRUE(kims.Hold(128 * kMiB).ok());
  EXPECT_TRUE(absl::IsResourceExhausted(kims.Hold(kMiB)));
  EXPECT_TRUE(
      gate.Admit({.name = "lee", .role = Role::kSubmit}, CallKind::kRunning)->Hold(kMiB).ok());
}

TEST(Gate, ClosingRefusesNewCallsAndWaitsForTheOthers) {
  Gate gate(nullptr, /*max_watchers=*/1);
  {
    const Gate::Admission call = gate.Admit({}, CallKind::kGrading).value();
    EXPECT_FALSE(gate.Close(absl::ZeroDuration()));
    EXPECT_TRUE(absl::IsUnavailable(gate.Admit({}, CallKind::kRecords).status()));
  }
  EXPECT_TRUE(gate.Close(absl::ZeroDuration()));
}

}  // namespace
}  // namespace assay
