#include "server/service/job_watchers.h"

#include <memory>
#include <utility>

#include "absl/synchronization/blocking_counter.h"
#include "absl/synchronization/notification.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/os/temp_folder.h"

namespace assay {
namespace {

class JobWatchersTest : public testing::Test {
 protected:
  JobKey Submit() {
    NewRecord record;
    record.submission.set_state(v1::Submission::STATE_QUEUED);
    record.submission.mutable_program();
    return KeyOfSubmission(ParseSubmissionName(queue_->AddSubmission(record, {})->name()).value());
  }

  const TempFolder folder_ = TempFolder::Create(testing::TempDir()).value();
  const std::unique_ptr<Storage> storage_ = Storage::Open({.folder = folder_.path()}).value();
  const std::unique_ptr<JobQueue> queue_ = JobQueue::Open(*storage_, {}).value();
};

TEST_F(JobWatchersTest, AllWhoWaitForAJobSeeItBeginAndEnd) {
  constexpr int kWatchers = 1000;
  absl::BlockingCounter informed(kWatchers);
  absl::BlockingCounter ended(kWatchers);
  JobWatchers watchers(*queue_);
  const JobKey key = Submit();
  for (int i = 0; i < kWatchers; ++i) {
    watchers.Watch(key, {}, [&, is_first = true](const absl::StatusOr<JobState>& state) mutable {
      EXPECT_FALSE(is_first && state->has_ended);
      if (std::exchange(is_first, false)) informed.DecrementCount();
      if (state->has_ended) ended.DecrementCount();
      return true;
    });
  }
  informed.Wait();
  ASSERT_TRUE(queue_->CancelSubmission("submissions/1").ok());
  ended.Wait();
}

TEST_F(JobWatchersTest, AChangeThatNobodyAnnouncedIsFoundToo) {
  absl::Notification informed;
  absl::Notification ended;
  JobWatchers watchers(*queue_);
  watchers.Watch(Submit(), {}, [&](const absl::StatusOr<JobState>& state) {
    if (!informed.HasBeenNotified()) informed.Notify();
    if (state->has_ended) ended.Notify();
    return true;
  });
  informed.WaitForNotification();
  v1::Submission done;
  done.set_state(v1::Submission::STATE_DONE);
  done.mutable_program();
  ASSERT_TRUE(storage_->connections()
                  .Commit([&](Database& database) { return UpdateSubmission(database, 1, done); })
                  .ok());
  EXPECT_TRUE(ended.WaitForNotificationWithTimeout(absl::Minutes(1)));
}

TEST_F(JobWatchersTest, AnErrorIsTheLastThatAListenerGets) {
  absl::BlockingCounter ended(2);
  const auto expect = [&](absl::StatusCode code) {
    return [&ended, code](const absl::StatusOr<JobState>& state) {
      if (state.ok()) return true;
      EXPECT_EQ(state.status().code(), code);
      ended.DecrementCount();
      return true;
    };
  };
  JobWatchers watchers(*queue_);
  watchers.Watch(Submit(), StopToken([] { return true; }), expect(absl::StatusCode::kCancelled));
  watchers.Watch(KeyOfSubmission(7), {}, expect(absl::StatusCode::kNotFound));
  ended.Wait();
}

}  // namespace
}  // namespace assay
