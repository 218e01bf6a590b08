#include "server/analysis/verify.h"

#include <deque>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/testing/fake_host.h"
#include "server/testing/tasks.h"
#include "server/wire/enum_words.h"

namespace assay {
namespace {

class VerifyTest : public testing::Test {
 protected:
  static constexpr v1::Verdict kSlow = v1::VERDICT_TIME_LIMIT_EXCEEDED;

  // The outcome, then each detail. Every scripted run must be used.
  std::string Outcome(const std::deque<absl::StatusOr<RunResult>>& runs) {
    host_.runner.Script(runs);
    v1::Verification last;
    const auto keep = [&](const v1::Verification& report) { last = report; };
    EXPECT_TRUE(Verify(task_, host_.tools(), {}, keep, {}).ok());
    EXPECT_EQ(host_.runner.calls().size(), runs.size());
    std::string text = EnumWords(v1::Verification::Outcome_Name(last.outcome())) + ":";
    for (const auto& check : last.checks()) text += " " + check.detail();
    for (const auto& row : last.solutions()) text += " " + row.detail();
    return text;
  }

  static RunResult Right(int milliseconds) { return WithCpuTime(milliseconds, Exited(0, "x")); }
  static RunResult Slow() { return Exceeded(Limit::kCpu); }

  FakeHost host_;
  Task task_ = MakeTask({"x"});
};

TEST_F(VerifyTest, AProblemThatCannotBeJudgedFails) {
  task_.description.mutable_limits()->clear_cpu_time();
  task_.data_checks = {DataCheck::kTimeLimit};
  EXPECT_THAT(Outcome({}), testing::StartsWith("failed: echo has no time limit"));
  task_.data_checks = {DataCheck::kPrograms};
  task_.programs.validators = {MakeCode("V.java")};
  EXPECT_EQ(Outcome({}), "passed: V.java: language java: not installed");
  task_.programs.checkers = {MakeCode("C.java")};
  EXPECT_EQ(Outcome({}), "failed: C.java: language java: not installed");
}

TEST_F(VerifyTest, TheRunsThatDeriveTheLimitAreNotMadeAgain) {
  task_ = MakeTask({"x", "x"});
  task_.description.mutable_limits()->clear_cpu_time();
  task_.data_checks = {DataCheck::kTimeLimit};
  task_.solutions = {{.code = MakeCode("a.py"),
                      .label = "accepted",
                      .expectations = {{.overall = {v1::VERDICT_ACCEPTED}}},
                      .fast_tests = {0, 1}}};
  EXPECT_EQ(Outcome({Right(100), Right(900)}), "passed: 2 s, derived from the solutions ");
  // One that sleeps has passed only for the longer wall time.
  task_.description.set_revision("r2");
  RunResult sleepy = Right(1);
  sleepy.wall_time = absl::Seconds(20);
  EXPECT_THAT(Outcome({Right(1), sleepy, Exceeded(Limit::kWall)}), testing::StartsWith("failed"));
}

TEST_F(VerifyTest, ABrokenRuleFailsAndWhatIsLeftOutDoesNot) {
  task_.data_checks = {DataCheck::kFormat, DataCheck::kNothingLeftOut};
  task_.left_out = {"note"};
  EXPECT_EQ(Outcome({}), "passed: note");
  task_.broken_rules = {"rule"};
  EXPECT_EQ(Outcome({}), "failed: rule note");
}

TEST_F(VerifyTest, BindingMarginsHoldOnBothSides) {
  task_.time_rules = {.slow_factor = 1.5, .are_binding = true};
  task_.solutions = {{.code = MakeCode("a.py"), .expectations = {{}}, .fast_tests = {0}}};
  EXPECT_EQ(Outcome({Right(500)}), "passed: ");
  EXPECT_EQ(Outcome({Right(800)}),
            "failed: it took 0.8 s on t1, and the time limit should be 2 times that");
  task_.solutions = {{.code = MakeCode("a.py"), .expectations = {{}}, .slow_tests = {{0}}}};
  EXPECT_EQ(Outcome({Slow(), Slow()}), "passed: ");
  EXPECT_EQ(Outcome({Slow(), Right(1400)}),
            "failed: it took at most 1.4 s, and should need 1.5 times the time limit");
  task_.time_rules.are_binding = false;
  EXPECT_EQ(Outcome({Slow()}), "passed: ");
}

TEST_F(VerifyTest, OtherwiseASolutionMayTakeLongerToFail) {
  task_.time_rules.slow_factor = 2;
  task_.solutions = {
      {.code = MakeCode("a.py"), .expectations = {{.overall = {v1::VERDICT_WRONG_ANSWER}}}}};
  EXPECT_EQ(Outcome({Slow(), WithCpuTime(1500, Exited(0))}),
            "passed: it matches its label with 2 times the time limit");
  EXPECT_THAT(Outcome({Slow(), Right(1500)}), testing::StartsWith("failed: time limit exceeded"));
  task_.solutions[0].label = "accepted";
  EXPECT_THAT(Outcome({Slow()}), testing::StartsWith("failed"));
}

TEST_F(VerifyTest, AfterThreeTimeoutsOnlyTheTestsThatALabelNeedsRun) {
  task_ = MakeTask({"x", "x", "x", "x", "x"});
  const Expectation last = {.tests = std::vector{4}, .scope = "last", .required = {kSlow}};
  task_.solutions = {{.code = MakeCode("a.py"), .expectations = {last}}};
  EXPECT_EQ(Outcome({Slow(), Slow(), Slow(), Slow()}),
            "passed: 1 tests were skipped after 3 timeouts");
}

TEST_F(VerifyTest, AMissedBoundOnlyWarnsAndTheWidestCounts) {
  task_ = MakeTask({"x", "x"});
  task_.data_checks = {DataCheck::kBounds};
  auto& bounds = JuryOf(task_).bounds;
  bounds["t1"] = {{.name = "n", .value = "1", .reached = true},
                  {.name = "n", .is_upper = true, .value = "9", .reached = true}};
  bounds["t2"] = {{.name = "n", .value = "1"}, {.name = "n", .is_upper = true, .value = "10"}};
  EXPECT_EQ(Outcome({}), "passed: n never reaches 10");
  bounds["t2"][1].value = "8";
  EXPECT_EQ(Outcome({}), "passed: the tests reach all 2");
}

TEST_F(VerifyTest, EveryTestButASampleNeedsASubtask) {
  task_ = MakeTask({"x", "0"});
  task_.subtasks = {{.name = "a", .points = 1}};
  task_.data_checks = {DataCheck::kSubtasks};
  EXPECT_THAT(Outcome({}), testing::StartsWith("failed: test t1: the input is in no subtask"));
  task_.tests[0].is_sample = true;
  EXPECT_EQ(Outcome({}), "passed: a has 1 test");
}

}  // namespace
}  // namespace assay
