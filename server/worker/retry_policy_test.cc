#include "server/worker/retry_policy.h"

#include <cerrno>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(DecideAfterError, FollowsWhoseFaultItIs) {
  using enum AfterError;
  const Job submission = {.submission_id = 1};
  const Job call = {.id = 1};
  const struct {
    absl::Status error;
    Job job;
    AfterError alone;
    AfterError among_others;
  } cases[] = {
      {.error = absl::InvalidArgumentError("bad input"),
       .job = call,
       .alone = kFail,
       .among_others = kFail},
      {.error = ProblemError("the checker crashed"),
       .job = submission,
       .alone = kFail,
       .among_others = kFail},
      {.error = WithFault(Fault::kProblem, absl::FailedPreconditionError("no time limit")),
       .job = submission,
       .alone = kFail,
       .among_others = kFail},
      {.error = HostSetupError("no compiler"),
       .job = submission,
       .alone = kFail,
       .among_others = kRetry},
      {.error = BlameProblem("test 1", HostSetupError("no compiler")),
       .job = call,
       .alone = kFail,
       .among_others = kRetry},
      {.error = SystemError(ENOENT, "cache"), .job = call, .alone = kRetry, .among_others = kRetry},
      {.error = SystemError(ENOSPC, "cache"),
       .job = submission,
       .alone = kWaitForRoom,
       .among_others = kWaitForRoom},
      {.error = SystemError(ENOSPC, "cache"), .job = call, .alone = kRetry, .among_others = kRetry},
  };
  for (const auto& [error, job, alone, among_others] : cases) {
    EXPECT_EQ(DecideAfterError(error, job, /*is_only_host=*/true), alone) << error;
    EXPECT_EQ(DecideAfterError(error, job, /*is_only_host=*/false), among_others) << error;
  }
}

TEST(RetryPause, GrowsWithFailuresAndWaitsLongerForBusyWorkers) {
  const absl::Time start = absl::UnixEpoch();
  RetryPause pause;
  EXPECT_TRUE(pause.IsOver(start));
  pause.Begin(/*failures=*/2, start);
  pause.Begin(/*failures=*/3, start + absl::Seconds(1));  // It must not starve the first job.
  EXPECT_FALSE(pause.Allows(start + absl::Seconds(1.9), /*are_others_busy=*/false));
  EXPECT_TRUE(pause.Allows(start + absl::Seconds(2), /*are_others_busy=*/false));
  EXPECT_FALSE(pause.Allows(start + absl::Seconds(59), /*are_others_busy=*/true));
  EXPECT_TRUE(pause.IsOver(start + RetryPause::kLongest));
}

}  // namespace
}  // namespace assay
