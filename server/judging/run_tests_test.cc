#include "server/judging/run_tests.h"

#include <deque>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/testing/fake_host.h"
#include "server/testing/status_text.h"
#include "server/testing/tasks.h"
#include "server/wire/time.h"

namespace assay {
namespace {

class RunTestsTest : public testing::Test {
 protected:
  // The letter of the verdict, and then those of the tests. Every scripted run must be used.
  std::string Judge(const std::deque<absl::StatusOr<RunResult>>& runs,
                    const TestPolicy& policy = {}) {
    host_.runner.Script(runs);
    submission_.Clear();
    const TestRunner runner(host_.runner, host_.MakeExecutable(), task_.description.limits());
    const absl::Status status = RunTests(task_, runner, policy, submission_, {});
    EXPECT_EQ(host_.runner.calls().size(), runs.size());
    if (!status.ok()) return StatusText(status);
    std::string letters = LetterOf(submission_.verdict()) + " ";
    for (const v1::TestResult& test : submission_.program().tests())
      letters += LetterOf(test.verdict());
    return letters;
  }

  const RunResult right_ = Exited(0, "x", "debug");
  const RunResult crash_ = Exited(1, "", "trace");
  const RunResult slow_ = Exceeded(Limit::kWall);
  FakeHost host_;
  Task task_ = MakeTask({"x", "x", "x", "x", "x"});
  v1::Submission submission_;
};

TEST_F(RunTestsTest, StopsAtTheFirstFailureAndNamesIt) {
  EXPECT_EQ(Judge({WithCpuTime(300, right_), WithCpuTime(100, crash_)}), "R AR");
  EXPECT_EQ(submission_.reason(), "test t2: exited with code 1");
  EXPECT_EQ(submission_.state(), v1::Submission::STATE_DONE);
  EXPECT_EQ(FromProto(submission_.program().cpu_time()), absl::Milliseconds(300));
  EXPECT_FALSE(submission_.has_score());
  EXPECT_EQ(Judge({Exited(0, "y")}), "W W");
  EXPECT_TRUE(submission_.has_difference());
}

TEST_F(RunTestsTest, GoesOnAsThePolicySaysWithoutChangingTheVerdict) {
  EXPECT_EQ(Judge({crash_, slow_, right_, slow_}, {.go_on_until_timeouts = 2}), "R RTAT");
  std::string told;
  const auto tested = [&](int index, const v1::TestResult& result) {
    absl::StrAppend(&told, index, result.name(), " ");
  };
  EXPECT_EQ(Judge({slow_, slow_, slow_, crash_, right_},
                  {.go_on_until_timeouts = TestPolicy::kUnlimited, .tested = tested}),
            "T TTTRA");
  EXPECT_EQ(told, "0t1 1t2 2t3 3t4 4t5 ");
}

TEST_F(RunTestsTest, KeepsStderrOfTheFirstThreeFailuresOnly) {
  Judge({right_, crash_, crash_, crash_, crash_}, {.go_on_until_timeouts = 1});
  std::string kept;
  for (const v1::TestResult& test : submission_.program().tests())
    kept += test.execution().stderr() + ",";
  EXPECT_EQ(kept, ",trace,trace,trace,,");
}

TEST_F(RunTestsTest, RunsDuplicatesOnceUnderTheirOwnNames) {
  task_.tests[2].duplicate_of = 0;
  task_.tests[4].duplicate_of = 1;
  EXPECT_EQ(Judge({right_, crash_, right_}, {.go_on_until_timeouts = 1}), "R ARAAR");
  EXPECT_EQ(submission_.program().tests(4).name(), "t5");
}

TEST_F(RunTestsTest, RunsADuplicateWhoseOriginalWasSkipped) {
  task_.tests[2].duplicate_of = task_.tests[3].duplicate_of = 1;
  task_.groups = {.members = {{}, {}}, .stop_at_failure = false};
  AddTests(task_.groups.members[0], 0, 2);
  AddTests(task_.groups.members[1], 2, 4);
  EXPECT_EQ(Judge({crash_, right_}), "R RAA");
}

TEST_F(RunTestsTest, RunsADuplicateAgainIfTheCheckerGavePoints) {
  task_ = MakeTask({"x", "x"});
  task_.tests[1].duplicate_of = 0;
  task_.description.mutable_checker();
  JuryOf(task_).check_results = {CheckResult{.verdict = v1::VERDICT_ACCEPTED, .score = 1},
                                 CheckResult{.verdict = v1::VERDICT_ACCEPTED, .score = 10}};
  EXPECT_EQ(Judge({right_, right_}), "A AA");
  EXPECT_EQ(submission_.score(), 11);
}

TEST_F(RunTestsTest, GivesNoVerdictWhenTheProblemOrTheHostFails) {
  EXPECT_EQ(Judge({right_, WithFault(Fault::kHost, absl::InternalError("full"))}),
            "host: test t2: full");
  task_ = MakeTask({"bad"});
  EXPECT_EQ(Judge({}), "problem: test t1: the input is bad");
  task_ = MakeTask({});
  EXPECT_EQ(Judge({}), "problem: echo has no tests");
}

TEST_F(RunTestsTest, OnlyASampleKeepsItsDataEvenIfASecretTestIsTheSame) {
  task_ = MakeTask({"x", "x", "x"});
  task_.tests[1].duplicate_of = task_.tests[2].duplicate_of = 0;
  task_.tests[0].is_sample = task_.tests[2].is_sample = true;
  EXPECT_EQ(Judge({right_, Exited(0, "x" + std::string(9000, ' '))}), "A AAA");
  const auto& tests = submission_.program().tests();
  EXPECT_EQ(tests[0].sample().input() + tests[0].sample().output() + tests[0].execution().stderr(),
            "xxdebug");
  EXPECT_FALSE(tests[1].has_sample() || !tests[1].execution().stderr().empty() ||
               tests[0].sample().truncated());
  EXPECT_TRUE(tests[2].sample().truncated());
  EXPECT_EQ(tests[2].sample().output().size(), 8192);
}

TEST_F(RunTestsTest, NamesAnAddedTestThatIsInvalidAndJudgesWithoutIt) {
  task_ = MakeTask({"bad", "x"});
  task_.tests[0].is_added = true;
  EXPECT_EQ(Judge({crash_}), "R R");
  EXPECT_EQ(submission_.program().invalid_tests(0), "test t1: the input is bad");
  task_.groups.members.pop_back();
  EXPECT_EQ(Judge({}), "problem: echo has no valid tests");
}

class SubtaskScoresTest : public RunTestsTest {
 protected:
  // A test is in the subtasks that its digits name. The script has a score for each run.
  std::string Score(const std::vector<std::string>& inputs, const std::vector<Subtask>& subtasks,
                    const std::vector<double>& scores) {
    task_ = MakeTask(inputs);
    task_.subtasks = subtasks;
    task_.description.mutable_checker();
    task_.description.mutable_scoring()->set_max_score(100);
    for (auto& test : task_.tests) test.is_added = TextOf(std::get<Content>(test.input)) == "bad";
    task_.tests[0].is_sample = true;
    for (const double score : scores) {
      const char letter = score == 1 ? 'A' : score > 0 ? 'P' : 'W';
      JuryOf(task_).check_results.emplace_back(
          CheckResult{.verdict = VerdictOfLetter(letter), .score = score});
    }
    const std::string letters = Judge({scores.size(), right_});
    return submission_.has_score() ? absl::StrCat(letters, " ", submission_.score()) : letters;
  }

  const std::vector<Subtask> two_ = {{.name = "a", .points = 30}, {.name = "b", .points = 70}};
  const std::vector<Subtask> mean_ = {{.points = 100}};
};

TEST_F(SubtaskScoresTest, EachGivesItsPointsTimesItsLowestScoreAndATestRunsOnce) {
  EXPECT_EQ(Score({"01", "1", "01"}, two_, {1, 1, 1}), "A AAA 100");
  EXPECT_EQ(Score({"01", "1", "01"}, two_, {1, 1, 0}), "P AAW 30");
  EXPECT_EQ(Score({"01", "1", "01"}, two_, {1, 0.5, 0.1}), "P APP 22");
  EXPECT_EQ(Score({"01", "1", "01"}, two_, {0}), "W W 0");
  EXPECT_EQ(Score({"0", "1"}, two_, {0, 1}), "P WA 70");
}

TEST_F(SubtaskScoresTest, ATestInNoSubtaskEarnsNothingAndOnlyASampleMustPass) {
  EXPECT_EQ(Score({"x", "01"}, two_, {0, 1}), "P WA 100");
  EXPECT_EQ(Score({"x", "x", "01", "bad"}, two_, {1, 0, 1}), "A AWA 100");
  EXPECT_EQ(submission_.program().invalid_tests_size(), 1);
}

TEST_F(SubtaskScoresTest, WithoutSubtasksTheMeanOfTheValidSecretTestsCounts) {
  EXPECT_EQ(Score({"x", "x", "x", "bad"}, mean_, {1, 0, 0.5}), "P AWP 25");
  EXPECT_EQ(Score({"x", "x"}, mean_, {1, 0}), "W AW 0");
}

TEST_F(SubtaskScoresTest, NoPointsAreFree) {
  EXPECT_THAT(Score({"0"}, two_, {}), testing::HasSubstr("the subtask b has no test"));
  EXPECT_THAT(Score({"x"}, mean_, {}), testing::HasSubstr("no test but samples"));
  EXPECT_THAT(Score({"012"}, two_, {}), testing::HasSubstr("a subtask that it does not have"));
}

}  // namespace
}  // namespace assay
