#include "server/plugins/deadline.h"

#include <initializer_list>

#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(Deadline, LeavesOutWaitingForACoreUpToALimit) {
  const auto seconds_given = [](std::initializer_list<int> samples) {
    Deadline deadline(absl::UnixEpoch(), absl::Seconds(10));
    for (const int waited : samples) deadline.Excuse(absl::Seconds(waited));
    int seconds = 0;
    while (!deadline.HasPassed(absl::FromUnixSeconds(seconds + 1))) ++seconds;
    return seconds;
  };
  EXPECT_EQ(seconds_given({}), 10);
  EXPECT_EQ(seconds_given({500, 504}), 14) << "earlier calls do not count";
  EXPECT_EQ(seconds_given({0, 4, 1, 3}), 16) << "a child that ended counts";
  EXPECT_EQ(seconds_given({0, 500}), 40);
}

}  // namespace
}  // namespace assay
