#include "server/judging/test_runner.h"

#include <csignal>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "server/task/limits.h"
#include "server/testing/fake_host.h"
#include "server/testing/status_text.h"
#include "server/testing/tasks.h"
#include "server/wire/time.h"

namespace assay {
namespace {

class TestRunnerTest : public testing::Test {
 protected:
  // The verdict's letter and the reason, or the error. Every scripted run must be used.
  std::string Judge(const std::deque<absl::StatusOr<RunResult>>& runs) {
    host_.runner.Script(runs);
    const TestRunner runner(host_.runner, program_, WithAllowance(task_.description.limits(), {}),
                            scale_);
    const absl::StatusOr<TestRun> run = runner.RunTest(task_, test_, {});
    EXPECT_EQ(host_.runner.calls().size(), runs.size());
    if (!run.ok()) return StatusText(run);
    result_ = run->result;
    return LetterOf(result_.verdict()) + (result_.reason().empty() ? "" : " " + result_.reason());
  }

  // Only the letter.
  std::string Verdict(const std::deque<absl::StatusOr<RunResult>>& runs) {
    const std::string text = Judge(runs);
    return text.substr(0, text.find(' '));
  }

  int64_t OutputLimitInMiB() {
    Judge({Exited(1)});
    return host_.runner.calls().at(0).spec.limits.output_bytes / kMiB;
  }

  static RunResult Right(int milliseconds = 0) {
    return WithCpuTime(milliseconds, Exited(0, "7\n"));
  }

  static CheckResult NextPass(const std::string& input) {
    return {.verdict = v1::VERDICT_ACCEPTED,
            .next_pass = std::make_shared<Case>(Case{.input = Content::Own(input)})};
  }

  FakeHost host_;
  const Executable program_ = host_.MakeExecutable();
  Task task_ = MakeTask({});
  FakeJury& jury_ = JuryOf(task_);
  Case test_ = {.input = Content::Own("3 4\n"), .answer = Content::Own("7\n")};
  TimeScale scale_;
  v1::TestResult result_;
};

TEST_F(TestRunnerTest, GivesEachEndingItsVerdict) {
  EXPECT_EQ(Judge({Right()}), "A");
  EXPECT_EQ(Verdict({Exited(0, "8\n")}), "W");
  EXPECT_TRUE(result_.has_difference());
  EXPECT_EQ(Judge({Exited(3, "7\n")}), "R exited with code 3");
  EXPECT_EQ(result_.execution().exit_code(), 3);
  EXPECT_EQ(Verdict({Signalled(SIGSEGV)}), "R");
  EXPECT_EQ(result_.execution().signal(), SIGSEGV);
  EXPECT_EQ(Judge({Exceeded(Limit::kCpu)}), "T exceeded the CPU time limit of 1 s");
  EXPECT_FALSE(result_.execution().wall_clock_exceeded());
  EXPECT_EQ(Judge({Exceeded(Limit::kWall)}), "T exceeded the wall clock limit of 3 s");
  EXPECT_TRUE(result_.execution().wall_clock_exceeded());
  EXPECT_EQ(Judge({Exceeded(Limit::kMemory)}), "M exceeded the memory limit of 64 MiB");
  EXPECT_EQ(Judge({Exceeded(Limit::kOutput)}), "O exceeded the output limit of 8 MiB");
  EXPECT_EQ(Judge({Exceeded(Limit::kErrors)}), "O exceeded the stderr limit of 72 MiB");
  EXPECT_EQ(Judge({Exceeded(Limit::kScratch)}), "O exceeded the disk limit of 64 MiB");
  EXPECT_EQ(Verdict({RunResult{.exceeded = Limit::kMemory, .output = "7\n"}}), "M");
  EXPECT_EQ(Judge({absl::InternalError("no cgroup")}), "host: no cgroup");
}

TEST_F(TestRunnerTest, RunsWithTheTestsSettingsAndAFifthMoreTime) {
  TestSettings settings = {.arguments = {"--mode", "2"}};
  settings.comparison.emplace().set_absolute_tolerance(0.5);
  test_.settings = &settings;
  EXPECT_EQ(Judge({Exited(0, "7.25")}), "A");
  const FakeRunner::Call& call = host_.runner.calls().at(0);
  EXPECT_EQ(call.command, "python /program/main.py --mode 2");
  EXPECT_EQ(call.input, "3 4\n");
  EXPECT_EQ(call.spec.limits.cpu_time, absl::Milliseconds(1200));
  EXPECT_EQ(call.spec.limits.wall_time, absl::Seconds(3));
  EXPECT_EQ(call.spec.limits.memory_bytes, 64 * kMiB);
}

TEST_F(TestRunnerTest, OutputLimitLeavesRoomForAnyRightOutput) {
  v1::Problem& problem = task_.description;
  EXPECT_EQ(OutputLimitInMiB(), 8);
  problem.mutable_comparison()->set_absolute_tolerance(1e-6);
  EXPECT_EQ(OutputLimitInMiB(), 64);
  problem.mutable_comparison()->Clear();
  problem.mutable_comparison()->set_relative_tolerance(1e-6);
  EXPECT_EQ(OutputLimitInMiB(), 64);
  problem.mutable_comparison()->Clear();
  problem.mutable_comparison()->set_kattis_flags("float_tolerance 1e-6");
  EXPECT_EQ(OutputLimitInMiB(), 64);
  problem.clear_comparison();
  problem.mutable_checker();
  EXPECT_EQ(OutputLimitInMiB(), 64);
  problem.mutable_limits()->set_output_bytes(2 * kMiB);
  EXPECT_EQ(OutputLimitInMiB(), 2);
  test_.answer = Content::Own(std::string(3 * kMiB, 'x'));
  EXPECT_EQ(OutputLimitInMiB(), 6);
}

TEST_F(TestRunnerTest, OutOfMemoryMessageCountsOnlyIfTheRunFailed) {
  EXPECT_EQ(Judge({Exited(1, "", "MemoryError")}), "M exceeded the memory limit of 64 MiB");
  EXPECT_EQ(Verdict({Exited(0, "8\n", "MemoryError")}), "M");
  EXPECT_EQ(Verdict({Exited(0, "7\n", "MemoryError")}), "A");
  EXPECT_EQ(Verdict({Exited(1, "", "ValueError")}), "R");
  EXPECT_EQ(Verdict({RunResult{.exceeded = Limit::kWall, .errors = "MemoryError"}}), "T");
}

TEST_F(TestRunnerTest, RerunsABorderlineRunUpToTwice) {
  EXPECT_EQ(Judge({Right(1000)}), "A");
  EXPECT_EQ(Judge({Right(1001), Right(1199), Right(900)}), "A");
  EXPECT_EQ(result_.execution().reruns(), 2);
  EXPECT_EQ(FromProto(result_.execution().cpu_time()), absl::Milliseconds(900));
  EXPECT_EQ(Judge({Right(1001), Right(1001), Right(1001)}), "T exceeded the CPU time limit of 1 s");
  EXPECT_EQ(Verdict({Right(1100), Exited(0, "8\n")}), "W");
  EXPECT_EQ(Verdict({WithCpuTime(1100, Exited(1)), Exited(1)}), "R");
  EXPECT_EQ(Verdict({WithCpuTime(1200, Exceeded(Limit::kCpu))}), "T");
}

TEST_F(TestRunnerTest, AHostsFactorMovesTheLimitAndLeavesTheMeasuredTime) {
  scale_.factor = 2;
  EXPECT_EQ(Judge({Right(1600)}), "A");
  EXPECT_EQ(FromProto(result_.execution().cpu_time()), absl::Milliseconds(1600));
  EXPECT_EQ(FromProto(result_.execution().scaled_cpu_time()), absl::Milliseconds(800));
  EXPECT_EQ(result_.execution().time_factor(), 2);
  EXPECT_EQ(host_.runner.calls()[0].spec.limits.cpu_time, absl::Milliseconds(2400));
  EXPECT_EQ(host_.runner.calls()[0].spec.limits.wall_time, absl::Seconds(6));
  EXPECT_EQ(host_.runner.calls()[0].spec.probe_above, absl::InfiniteDuration());
  scale_.factor = 0.5;
  EXPECT_EQ(Judge({WithCpuTime(600, Exceeded(Limit::kCpu))}),
            "T exceeded the CPU time limit of 1 s, which is 0.5 s on this faster host");
}

TEST_F(TestRunnerTest, ARunOverTheLimitIsJudgedWithItsProbes) {
  scale_.quiet = {.serial_arithmetic = 1, .parallel_arithmetic = 1, .cache = 1};
  const auto probed = [](RunResult run, double arithmetic, double cache) {
    run.probes = {
        {.serial_arithmetic = arithmetic, .parallel_arithmetic = arithmetic, .cache = cache}};
    run.peak_memory_bytes = 8 * kMiB;
    return run;
  };
  const RunResult stopped = WithCpuTime(1200, Exceeded(Limit::kCpu));
  EXPECT_EQ(Verdict({probed(stopped, 1, 1)}), "T");
  EXPECT_EQ(Judge({probed(stopped, 1.5, 1.5), probed(Right(1350), 1.5, 1.5)}), "A");
  EXPECT_EQ(FromProto(result_.execution().scaled_cpu_time()), absl::Milliseconds(900));
  EXPECT_FALSE(result_.execution().time_uncertain());
  const std::vector<FakeRunner::Call>& calls = host_.runner.calls();
  EXPECT_EQ(calls[0].spec.probe_above, absl::Seconds(1));
  EXPECT_TRUE(!calls[0].spec.probe_before && calls[1].spec.probe_before);
  EXPECT_TRUE(!calls[0].spec.has_priority && calls[1].spec.has_priority);
  EXPECT_EQ(calls[1].spec.limits.cpu_time, absl::Seconds(2));

  RunResult crowded = probed(stopped, 1, 1);
  crowded.wall_time = absl::Seconds(2);
  crowded.waited = absl::Milliseconds(800);
  EXPECT_EQ(Judge({crowded, Right(900)}), "A");

  const RunResult unclear = probed(Right(1150), 1, 1.5);
  const RunResult wrong = probed(WithCpuTime(1100, Exited(0, "8\n")), 1, 1.5);
  EXPECT_EQ(Verdict({unclear, wrong, unclear, unclear, unclear}), "W");
  EXPECT_TRUE(result_.execution().time_uncertain());
  EXPECT_EQ(result_.execution().reruns(), 4);
}

TEST_F(TestRunnerTest, RunningOutOfMemoryIsNeverATimeLimit) {
  EXPECT_EQ(Verdict({WithCpuTime(1100, Exceeded(Limit::kMemory))}), "M");
  EXPECT_EQ(Verdict({WithCpuTime(1300, Exceeded(Limit::kMemory))}), "M");
  EXPECT_EQ(Verdict({WithCpuTime(1100, Exited(1, "", "MemoryError"))}), "M");
}

TEST_F(TestRunnerTest, AFailureAtTheProcessLimitSaysSo) {
  const auto at_limit = [](RunResult run) {
    run.reached_process_limit = true;
    return run;
  };
  const std::string limit = "the limit of 64 processes and threads";
  EXPECT_EQ(Judge({at_limit(Right())}), "A");
  EXPECT_EQ(Judge({at_limit(Exceeded(Limit::kProcesses))}), "R exceeded " + limit);
  EXPECT_EQ(Judge({at_limit(Exited(0, "8\n", "MemoryError"))}), "R exceeded " + limit);
  EXPECT_EQ(Verdict({at_limit(Exited(0, "8\n"))}), "W");
  EXPECT_TRUE(result_.reason().ends_with(" (the program reached " + limit + ")"));
  EXPECT_EQ(Judge({at_limit(Exceeded(Limit::kWall))}),
            "T exceeded the wall clock limit of 3 s after reaching " + limit);
}

TEST_F(TestRunnerTest, RerunsOnceAfterAKillFromOutside) {
  RunResult after_starving = Right();
  after_starving.reruns = 2;
  EXPECT_EQ(Judge({Signalled(SIGKILL), after_starving}), "A");
  EXPECT_EQ(result_.execution().reruns(), 3);
  EXPECT_EQ(Verdict({Signalled(SIGKILL), Signalled(SIGKILL)}), "R");
  EXPECT_EQ(Verdict({Signalled(SIGTERM)}), "R");
}

TEST_F(TestRunnerTest, InteractorsRejectionStandsHoweverTheProgramEnded) {
  task_.description.set_interactive(true);
  const CheckResult rejected = {.verdict = v1::VERDICT_WRONG_ANSWER, .reason = "no"};
  for (const RunResult& run : {Signalled(SIGKILL), Right(1100), Exited(1, "", "MemoryError")}) {
    jury_.interactions = {CheckedRun{.run = run, .check = rejected}};
    EXPECT_EQ(Judge({}), "W no");
  }
  const CheckResult accepted = {.verdict = v1::VERDICT_ACCEPTED};
  for (const bool first : {false, true}) {
    const RunResult died = Exited(0, "", "MemoryError");
    jury_.interactions = {CheckedRun{.run = died, .check = rejected, .was_rejected_first = first}};
    EXPECT_EQ(Verdict({}), first ? "W" : "M");
  }
  jury_.interactions.assign(3, CheckedRun{.run = Right(1100), .check = accepted});
  EXPECT_EQ(Verdict({}), "T");
}

TEST_F(TestRunnerTest, RunsEachPassAndReportsTheCostliest) {
  task_.description.mutable_checker();
  task_.passes = 2;
  jury_.check_results = {NextPass("second"),
                         CheckResult{.verdict = v1::VERDICT_ACCEPTED, .score = 4}};
  RunResult first = Right(700);
  first.peak_memory_bytes = 99;
  EXPECT_EQ(Judge({Right(1100), first, Right(200)}), "A");
  EXPECT_EQ(host_.runner.calls().at(2).input, "second");
  EXPECT_EQ(FromProto(result_.execution().cpu_time()), absl::Milliseconds(700));
  EXPECT_EQ(result_.execution().peak_memory_bytes(), 99);
  EXPECT_EQ(result_.execution().reruns(), 1);
  EXPECT_EQ(result_.score(), 4);

  jury_.check_results = {NextPass("second")};
  EXPECT_EQ(Judge({Right(), Exited(1)}), "R exited with code 1");
  jury_.check_results = {NextPass("second"), NextPass("third")};
  EXPECT_EQ(Judge({Right(), Right()}), "problem: the checker asks for more than 2 passes");
}

TEST_F(TestRunnerTest, OutputThatTheCheckerRefusesIsTooLongOnlyIfFarLongerThanTheAnswer) {
  task_.description.mutable_checker();
  jury_.check_results.assign(2, absl::InvalidArgumentError("too large"));
  EXPECT_EQ(Judge({Exited(0, "12345")}), "O the output is too long for the problem's checker");
  EXPECT_EQ(Judge({Exited(0, "1234")}), "caller: too large");
  jury_.check_results = {ProblemError("it crashed")};
  EXPECT_EQ(Judge({Exited(0, "12345")}), "problem: it crashed");
}

TEST_F(TestRunnerTest, KeepsTheStartAndEndOfLongStderr) {
  Judge({Exited(1, "", "first" + std::string(20'000, '.') + "last")});
  const std::string kept = result_.execution().stderr();
  EXPECT_TRUE(kept.starts_with("first") && kept.ends_with("last"));
  EXPECT_LT(kept.size(), 4200);
}

TEST_F(TestRunnerTest, AnExactOutputLimitLeavesNoRoomForALongAnswer) {
  test_.answer = Content::Own(std::string(5 * kMiB, 'x'));
  EXPECT_EQ(OutputLimitInMiB(), 10);
  task_.output_limit_is_exact = true;
  EXPECT_EQ(OutputLimitInMiB(), 8);
}

}  // namespace
}  // namespace assay
