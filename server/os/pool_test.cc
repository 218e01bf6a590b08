#include "server/os/pool.h"

#include <memory>

#include "gtest/gtest.h"

namespace assay {
namespace {

class PoolTest : public testing::Test {
 protected:
  // The number of the item that the pool lends next, or 0 if the caller would have to wait.
  int Borrow() {
    const absl::StatusOr<Pool<int>::Lease> lease = pool_.Acquire(StopToken([] { return true; }));
    return lease.ok() ? **lease : 0;
  }

  int made_ = 0;
  bool factory_works_ = true;
  Pool<int> pool_{1, [this]() -> absl::StatusOr<std::unique_ptr<int>> {
                    if (!factory_works_) return absl::InternalError("broken");
                    return std::make_unique<int>(++made_);
                  }};
};

TEST_F(PoolTest, LendsTheSameItemAgain) {
  EXPECT_EQ(Borrow(), 1);
  EXPECT_EQ(Borrow(), 1);
}

TEST_F(PoolTest, StopsWaitingWhenAsked) {
  const auto held = pool_.Acquire({});
  EXPECT_EQ(Borrow(), 0);
}

TEST_F(PoolTest, ReplacesADiscardedItem) {
  pool_.Acquire({})->Discard();
  EXPECT_EQ(Borrow(), 2);
}

TEST_F(PoolTest, KeepsItsCapacityWhenTheFactoryFails) {
  factory_works_ = false;
  EXPECT_EQ(pool_.Acquire({}).status().message(), "broken");
  factory_works_ = true;
  EXPECT_EQ(Borrow(), 1);
}

TEST_F(PoolTest, DropsOnlyItemsThatAreOldEnough) {
  Borrow();
  pool_.DropIdle(absl::Hours(1));
  EXPECT_EQ(Borrow(), 1);
  pool_.DropIdle(absl::ZeroDuration());
  EXPECT_EQ(Borrow(), 2);
}

}  // namespace
}  // namespace assay
