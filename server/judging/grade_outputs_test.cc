#include "server/judging/grade_outputs.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "server/testing/status_text.h"
#include "server/testing/tasks.h"

namespace assay {
namespace {

// Each job's letter, or its error in brackets.
std::string GradeText(const Task& task, const std::vector<OutputJob>& jobs) {
  std::string text;
  for (const absl::StatusOr<v1::Submission>& result : GradeOutputs(task, jobs, {})) {
    text += result.ok() ? LetterOf(result->verdict()) : "[" + StatusText(result) + "]";
  }
  return text;
}

OutputJob JobFor(ChosenInput input, const char* output,
                 const v1::Comparison* comparison = nullptr) {
  return {.input = input, .output = Content::Borrow(output), .comparison = comparison};
}

TEST(GradeOutputs, KeepsEachResultWithItsJob) {
  v1::Comparison loose;
  loose.set_absolute_tolerance(1);
  EXPECT_EQ(GradeText(MakeTask({"5"}),
                      {JobFor({.bytes = "bad"}, "bad"), JobFor({.test = "t1"}, "5"),
                       JobFor({.bytes = "1"}, "1.5", &loose), JobFor({.bytes = "1"}, "1.5"),
                       JobFor({.test = "nothing"}, "5"), JobFor({.bytes = "1\u00A02"}, "1 2")}),
            "[caller: the input is bad]AAW[caller: echo has no test \"nothing\"]A");
}

TEST(GradeOutputs, KeepsTheOrderOfALargeBatch) {
  std::vector<OutputJob> jobs;
  std::string expected;
  for (int i = 0; i < 600; ++i) {
    jobs.push_back(JobFor({.bytes = "1"}, i % 7 == 0 ? "2" : "1"));
    expected += i % 7 == 0 ? "W" : "A";
  }
  EXPECT_EQ(GradeText(MakeTask({}), jobs), expected);
}

TEST(GradeOutputs, NoComparisonReplacesAChecker) {
  Task task = MakeTask({});
  task.description.mutable_checker();
  JuryOf(task).check_results = {CheckResult{.verdict = v1::VERDICT_ACCEPTED},
                                ProblemError("crash")};
  const v1::Comparison plain;
  EXPECT_EQ(
      GradeText(task, {JobFor({.bytes = "1"}, "1", &plain), JobFor({.bytes = "1"}, "2"),
                       JobFor({.bytes = "1"}, "1")}),
      "[caller: echo has several right answers, so no comparison can grade it]A[problem: crash]");
}

TEST(GradeOutputs, RefusesProblemsWithoutOneOutput) {
  Task task = MakeTask({"1"});
  task.description.set_interactive(true);
  EXPECT_EQ(GradeText(task, {JobFor({.test = "t1"}, "1")}),
            "[caller: echo is interactive, so an input has no one output; judge a program]");
  task.description.set_interactive(false);
  task.passes = 2;
  EXPECT_EQ(GradeText(task, {JobFor({.test = "t1"}, "1")}),
            "[caller: echo is multi-pass, so an input has no one output; judge a program]");
}

}  // namespace
}  // namespace assay
