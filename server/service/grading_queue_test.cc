#include "server/service/grading_queue.h"

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/synchronization/notification.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

using testing::ElementsAre;

// Grading the contestant "stuck" blocks until the test lets go.
class GradingQueueTest : public testing::Test {
 protected:
  absl::Status Push(const std::string& problem, const std::string& contestant,
                    const StopToken& stop = {}, absl::Notification* done = nullptr) {
    auto request = std::make_shared<v1::GradeOutputRequest>();
    request->set_problem(problem);
    request->set_contestant(contestant);
    return queue_->Push({.requests = {{.message = request.get()}},
                         .stop = stop,
                         .done = [request, done, stop](auto results) {
                           ASSERT_EQ(results[0].ok(), !stop.requested());
                           if (results[0].ok()) {
                             EXPECT_EQ(results[0]->contestant(), request->contestant());
                           }
                           if (done != nullptr) done->Notify();
                         }});
  }

  void SetUp() override {
    ASSERT_TRUE(Push("a", "stuck").ok());
    stuck_.WaitForNotification();
  }

  // Lets go, and returns the contestants of each group that was graded.
  std::vector<std::string> Finish() {
    released_.Notify();
    queue_.reset();
    return groups_;
  }

 private:
  Results<v1::Submission> Grade(const GradingQueue::Requests& requests) {
    if (requests[0].message->contestant() == "stuck") {
      stuck_.Notify();
      released_.WaitForNotification();
    }
    Results<v1::Submission> results;
    groups_.emplace_back();
    for (const auto& [request, caller] : requests) {
      groups_.back() += request->contestant();
      results.emplace_back(v1::Submission())->set_contestant(request->contestant());
    }
    return results;
  }

  absl::Notification stuck_;
  absl::Notification released_;
  std::vector<std::string> groups_;
  std::unique_ptr<GradingQueue> queue_ = std::make_unique<GradingQueue>(
      GradingQueue::Options{.threads = 2, .threads_per_lane = 1, .max_waiting_calls = 3},
      [this](const auto& requests, const StopToken&) { return Grade(requests); });
};

TEST_F(GradingQueueTest, GroupsWhatWaitsAndRefusesTheRest) {
  for (const char* contestant : {"x", "y", "z"}) EXPECT_TRUE(Push("a", contestant).ok());
  EXPECT_TRUE(absl::IsResourceExhausted(Push("a", "late")));
  EXPECT_THAT(Finish(), ElementsAre("stuck", "xyz"));
}

TEST_F(GradingQueueTest, AStuckProblemHoldsUpNoOther) {
  absl::Notification done;
  EXPECT_TRUE(Push("a", "x").ok());
  EXPECT_TRUE(Push("b", "y", {}, &done).ok());
  done.WaitForNotification();
  EXPECT_THAT(Finish(), ElementsAre("y", "stuck", "x"));
}

TEST_F(GradingQueueTest, DoesNotGradeACancelledCall) {
  EXPECT_TRUE(Push("a", "x", StopToken([] { return true; })).ok());
  EXPECT_TRUE(Push("a", "y").ok());
  EXPECT_THAT(Finish(), ElementsAre("stuck", "y"));
}

}  // namespace
}  // namespace assay
