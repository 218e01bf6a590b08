#include "server/records/callbacks.h"

#include "gtest/gtest.h"
#include "server/records/erasure.h"
#include "server/testing/storage_test_base.h"

namespace assay {
namespace {

class CallbacksTest : public StorageTestBase {
 protected:
  void SetUp() override {
    ASSERT_TRUE(records_.Insert({{.callback_url = "http://a"}})[0].ok());
    ASSERT_EQ(TriesOfClaim(absl::ZeroDuration()), 0) << "its submission has not ended";
    ASSERT_TRUE(
        connections_.Commit([](Database& database) { return MakeCallbackDue(database, 1); }).ok());
  }

  // 0 if none is due.
  int64_t TriesOfClaim(absl::Duration lease) {
    const std::vector<Callback> due = ClaimCallbacks(connections_, 5, lease).value();
    return due.empty() ? 0 : due[0].tries;
  }

  Connections& connections_ = storage_->connections();
};

TEST_P(CallbacksTest, AClaimHoldsUntilItsLeaseEndsOrItIsPostponed) {
  EXPECT_EQ(TriesOfClaim(-absl::Seconds(1)), 1);
  EXPECT_EQ(TriesOfClaim(absl::Hours(1)), 2);
  EXPECT_EQ(TriesOfClaim(absl::Hours(1)), 0);
  ASSERT_TRUE(PostponeCallback(connections_, 1, -absl::Seconds(1)).ok());
  EXPECT_EQ(TriesOfClaim(-absl::Seconds(1)), 3);
  ASSERT_TRUE(RemoveCallback(connections_, 1).ok());
  EXPECT_EQ(TriesOfClaim(absl::Hours(1)), 0);
}

TEST_P(CallbacksTest, DeletingTheSubmissionDeletesItsCallback) {
  ASSERT_TRUE(
      connections_.Commit([](Database& database) { return EraseSubmission(database, 1).status(); })
          .ok());
  EXPECT_EQ(TriesOfClaim(absl::Hours(1)), 0);
}

INSTANTIATE_TEST_SUITE_P(Engines, CallbacksTest, StorageTestBase::BothEngines(),
                         StorageTestBase::NameOf);

}  // namespace
}  // namespace assay
