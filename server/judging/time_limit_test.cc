#include "server/judging/time_limit.h"

#include <deque>
#include <string>

#include "gtest/gtest.h"
#include "server/testing/fake_host.h"
#include "server/testing/status_text.h"
#include "server/testing/tasks.h"
#include "server/wire/time.h"

namespace assay {
namespace {

class TimeLimitTest : public testing::Test {
 protected:
  TimeLimitTest() { task_.description.mutable_limits()->clear_cpu_time(); }

  void AddSolution(const std::string& name, std::set<int> fast_tests = {0, 1},
                   const char* label = "accepted") {
    task_.solutions.push_back(
        {.code = MakeCode(name), .label = label, .fast_tests = std::move(fast_tests)});
  }

  // Every scripted run must be used.
  std::string TimeLimit(const std::deque<absl::StatusOr<RunResult>>& runs) {
    host_.runner.Script(runs);
    const absl::StatusOr<v1::Limits> limits = LimitsOf(task_, host_.tools(), {});
    EXPECT_EQ(host_.runner.calls().size(), runs.size());
    return limits.ok() ? absl::FormatDuration(FromProto(limits->cpu_time())) : StatusText(limits);
  }

  static RunResult Right(int milliseconds) { return WithCpuTime(milliseconds, Exited(0, "x")); }

  FakeHost host_;
  Task task_ = MakeTask({"x", "x"});
};

TEST_F(TimeLimitTest, AStatedLimitRunsNothing) {
  AddSolution("a.py");
  task_.description.mutable_limits()->mutable_cpu_time()->set_seconds(7);
  EXPECT_EQ(TimeLimit({}), "7s");
}

TEST_F(TimeLimitTest, MultipliesTheSlowestTestAndRoundsUpToTheStep) {
  const struct {
    int slowest;
    double factor;
    int step;
    const char* expected;
  } rows[] = {{0, 2, 1000, "1s"},
              {500, 2, 1000, "1s"},
              {501, 2, 1000, "2s"},
              {700, 5, 1000, "4s"},
              {310, 2, 250, "750ms"}};
  AddSolution("a.py");
  for (const auto& [slowest, factor, step, expected] : rows) {
    task_.description.set_revision(absl::StrCat(slowest));
    task_.time_rules.fast_factor = factor;
    task_.time_rules.step = absl::Milliseconds(step);
    EXPECT_EQ(TimeLimit({Right(slowest), Right(0)}), expected);
  }
}

TEST_F(TimeLimitTest, TimesEachSolutionThatFinishesOnItsFastTests) {
  AddSolution("unused.py", {});
  AddSolution("scoped.py", {1});
  for (const char* name : {"wrong.py", "endless.py", "broken.cpp", "absent.java"})
    AddSolution(name);
  EXPECT_EQ(TimeLimit({Right(1), Exited(0, "y"), WithCpuTime(1400, Exited(1)), Right(9000),
                       Exceeded(Limit::kCpu), Exited(1)}),
            "3s");
}

TEST_F(TimeLimitTest, NeedsAnAcceptedSolutionThatPasses) {
  const std::string refusal = TimeLimit({});
  AddSolution("slow.py", {0}, "time_limit_exceeded");
  EXPECT_EQ(TimeLimit({Right(0)}), refusal);
  AddSolution("a.py");
  task_.description.mutable_scoring();
  EXPECT_EQ(TimeLimit({Right(0), Right(0), Exited(1)}), refusal);
}

TEST_F(TimeLimitTest, TheJurysFailureOnAWrongSolutionIsPassedOver) {
  AddSolution("wrong.py", {0, 1}, "wrong_answer");
  AddSolution("a.py");
  EXPECT_EQ(TimeLimit({ProblemError("crash"), Right(900), Right(0)}), "2s");
}

TEST_F(TimeLimitTest, IsCachedByRevisionButAFailureIsNot) {
  AddSolution("a.py");
  EXPECT_EQ(TimeLimit({WithFault(Fault::kHost, absl::InternalError("full"))}),
            "host: test t1: full");
  EXPECT_EQ(TimeLimit({Right(900), Right(0)}), "2s");
  EXPECT_EQ(TimeLimit({}), "2s");
  task_.description.set_revision("r2");
  EXPECT_EQ(TimeLimit({Right(1900), Right(0)}), "4s");
}

TEST_F(TimeLimitTest, IsDerivedFromScaledTimesUnlessAnotherHostHasSettledIt) {
  AddSolution("a.py");
  host_.timing.limits[task_.revision()] = {.cpu_time = absl::Seconds(9)};
  EXPECT_EQ(TimeLimit({}), "9s");
  host_.timing.scale = {.factor = 3, .stated_speed = 1.5};
  EXPECT_EQ(TimeLimit({Right(2900), Right(0)}), "2s");
  host_.timing.scale = {.source = TimeScale::Source::kTurnedOff};
  EXPECT_EQ(TimeLimit({Right(2900), Right(0)}), "6s");
}

TEST_F(TimeLimitTest, IsDerivedAgainOnlyByAHostWithMoreOfTheLanguages) {
  AddSolution("a.py");
  AddSolution("absent.java");
  host_.timing.limits[task_.revision()] = {.cpu_time = absl::Seconds(9), .left_out = 1};
  EXPECT_EQ(TimeLimit({}), "9s");
  host_.timing.limits[task_.revision()].left_out = 2;
  EXPECT_EQ(TimeLimit({Right(900), Right(0)}), "2s");
  EXPECT_EQ(host_.timing.limits[task_.revision()].left_out, 1);
}

TEST_F(TimeLimitTest, BlamesTheHostOnlyIfItLacksALanguageOrASandbox) {
  const std::string message =
      "echo has no time limit, and no accepted solution that passes here to derive one from";
  EXPECT_EQ(TimeLimit({}), "problem: " + message);
  AddSolution("a.py");
  EXPECT_EQ(TimeLimit({Right(0), Exited(1)}), "problem: " + message);
  AddSolution("b.java");
  EXPECT_EQ(TimeLimit({Right(0), Exited(1)}), "setup: " + message);
  host_.runner.set_usable(HostSetupError("no namespaces"));
  EXPECT_EQ(TimeLimit({}), "setup: no namespaces");
}

}  // namespace
}  // namespace assay
