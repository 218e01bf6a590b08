#include "server/os/thread_pool.h"

#include <vector>

#include "absl/synchronization/blocking_counter.h"
#include "absl/synchronization/notification.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(ThreadPool, RunsEverythingInOrderBeforeItIsDestroyed) {
  std::vector<int> order;
  {
    ThreadPool pool(1);
    for (int i = 0; i < 3; ++i) pool.Post([&order, i] { order.push_back(i); });
  }
  EXPECT_EQ(order, std::vector({0, 1, 2}));
}

TEST(ThreadPool, UsesAsManyThreadsAsItMayAndNoMore) {
  absl::Notification release;
  absl::Notification fourth_ran;
  absl::BlockingCounter started(3);
  ThreadPool pool(3);
  for (int i = 0; i < 3; ++i) {
    pool.Post([&] {
      started.DecrementCount();
      release.WaitForNotification();
    });
  }
  pool.Post([&] { fourth_ran.Notify(); });
  started.Wait();
  EXPECT_FALSE(fourth_ran.WaitForNotificationWithTimeout(absl::Milliseconds(50)));
  release.Notify();
  fourth_ran.WaitForNotification();
}

}  // namespace
}  // namespace assay
