#include "server/service/submission_events.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

// "S" for a stage, and its name for a test.
std::string EventsFor(SubmissionEvents& events, v1::Submission::State state, int attempt, int tests,
                      const char* revision = "old") {
  v1::Submission submission;
  submission.set_state(state);
  submission.set_problem_revision(revision);
  submission.mutable_program()->set_attempt(attempt);
  for (int i = 1; i <= tests; ++i)
    submission.mutable_program()->add_tests()->set_name(std::to_string(i));
  std::string letters;
  for (const v1::SubmissionEvent& event : events.NewIn(submission))
    letters += event.has_test() ? event.test().name() : "S";
  return letters;
}

TEST(SubmissionEvents, EachIsSentOnceUntilTheTestsStartAnew) {
  SubmissionEvents events;
  EXPECT_EQ(EventsFor(events, v1::Submission::STATE_QUEUED, 0, 0), "S");
  EXPECT_EQ(EventsFor(events, v1::Submission::STATE_QUEUED, 0, 0), "");
  EXPECT_EQ(EventsFor(events, v1::Submission::STATE_RUNNING, 1, 1), "S1");
  EXPECT_EQ(EventsFor(events, v1::Submission::STATE_RUNNING, 1, 2), "2");
  EXPECT_EQ(EventsFor(events, v1::Submission::STATE_RUNNING, 2, 2), "S12");
  EXPECT_EQ(EventsFor(events, v1::Submission::STATE_RUNNING, 2, 2, "new"), "S12");
  EXPECT_EQ(EventsFor(events, v1::Submission::STATE_DONE, 2, 3, "new"), "3");
}

TEST(SubmissionEvents, AnEndWithoutTestsHasNoStage) {
  SubmissionEvents events;
  EXPECT_EQ(EventsFor(events, v1::Submission::STATE_CANCELLED, 0, 0), "");
}

}  // namespace
}  // namespace assay
