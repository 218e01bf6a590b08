#include "server/sandbox/sandbox.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/sandbox/active_run.h"
#include "server/sandbox/test_fixture.h"

namespace assay {
namespace {

TEST(RetryIfStarvedTest, StretchesTheWallTimeUntilARunIsFair) {
  const struct {
    size_t starved_runs;
    std::vector<int> factors;
    int reruns;  // -1 for an error.
  } cases[] = {{0, {1}, 0}, {1, {1, 3}, 1}, {2, {1, 3, 9}, 2}, {3, {1, 3, 9}, -1}};
  for (const auto& row : cases) {
    std::vector<int> factors;
    const absl::StatusOr<RunResult> result = RetryIfStarved([&](int factor) {
      factors.push_back(factor);
      return RunResult{.exceeded = Limit::kWall,
                       .wall_time = absl::Seconds(1),
                       .waited = absl::Seconds(factors.size() <= row.starved_runs ? 1 : 0)};
    });
    EXPECT_EQ(factors, row.factors);
    EXPECT_EQ(result.ok() ? result->reruns : -1, row.reruns);
    EXPECT_EQ(IsTransient(result.status()), row.reruns < 0);
  }
}

TEST(RetryIfStarvedTest, DoesNotRetryAnError) {
  int calls = 0;
  const auto fail = [&](int) { return absl::InternalError(absl::StrCat(++calls)); };
  EXPECT_EQ(RetryIfStarved(fail).status(), absl::InternalError("1"));
}

TEST(UnusableSandboxTest, RefusesEveryRun) {
  Sandbox sandbox({.helper = "/missing/helper", .use_cgroups = false}, 1);
  const RunSpec spec = {.arguments = {"/bin/true"}};
  for (const absl::Status& status : {sandbox.CheckUsable(), sandbox.Run(spec, {}, {}).status(),
                                     sandbox.Interact(spec, spec, ExitsWith42, {}).status()}) {
    EXPECT_TRUE(IsFault(Fault::kHostSetup, status)) << status;
    EXPECT_THAT(status.message(), testing::HasSubstr("/missing/helper"));
  }
}

using SandboxTest = SandboxFixture;
INSTANTIATE_TEST_SUITE_P(, SandboxTest, EveryHostKind(), HostKindName);

TEST_P(SandboxTest, ReturnsTheStreamsAndTheExitCode) {
  const RunResult result = Execute(Shell("cat; echo oops >&2; exit 3"), Content::Borrow("in"));
  EXPECT_EQ(result.output, "in");
  EXPECT_EQ(result.errors, "oops\n");
  EXPECT_EQ(result.exit_code(), 3);
  EXPECT_EQ(result.exceeded, Limit::kNone);
}

TEST_P(SandboxTest, ARunStaysOnItsCpu) {
  const int last = sandbox_->cores().siblings.back().back();
  const RunSpec spec = Shell("sleep 0.05; grep Cpus_allowed_list /proc/self/status");
  // Other judges on this machine may hold the claim.
  const auto run_on_last = [&](Sandbox::Slot& slot) -> absl::StatusOr<RunResult> {
    slot[0]->set_cpu(last);
    ASSIGN_OR_RETURN(const Fd input, SealedCopy({}));
    ASSIGN_OR_RETURN(ActiveRun run, ActiveRun::Start(*slot[0], spec, input.get()));
    while (!run.result()) RETURN_IF_ERROR(ActiveRun::Poll(std::array{&run}));
    return *run.result();
  };
  EXPECT_EQ(sandbox_->WithBoxes(1, spec, run_on_last, {}).value().output,
            absl::StrCat("Cpus_allowed_list:\t", last, "\n"));
}

TEST_P(SandboxTest, ProbesOnlyWhenAsked) {
  RunSpec spec = Shell("echo ran");
  spec.probe_above = absl::Minutes(1);
  EXPECT_THAT(Execute(spec).probes, testing::IsEmpty());
  spec.probe_above = absl::ZeroDuration();
  EXPECT_EQ(Execute(spec).probes.size(), 1);
  EXPECT_EQ(
      sandbox_->Interact(spec, Shell("exit 42"), ExitsWith42, {}).value().program.probes.size(), 1);
  spec.probe_before = true;
  const RunResult result = Execute(spec);
  EXPECT_EQ(result.output, "ran\n");
  EXPECT_THAT(result.probes,
              testing::AllOf(testing::SizeIs(2),
                             testing::Each(testing::Field(&ProbeTimes::cache, testing::Gt(0)))));
}

TEST_P(SandboxTest, PriorityLastsForOneRunAndIsNoErrorWhereItIsRefused) {
  const int usual = std::stoi(OutputOf("nice"));
  const bool may_raise = setpriority(PRIO_PROCESS, 0, usual - 10) == 0;
  setpriority(PRIO_PROCESS, 0, usual);
  RunSpec spec = Shell("nice");
  spec.has_priority = true;
  EXPECT_EQ(std::stoi(OutputOf(spec)), may_raise ? std::max(usual - 10, -20) : usual);
  EXPECT_EQ(std::stoi(OutputOf("nice")), usual);
}

TEST_P(SandboxTest, StdoutIsARegularFile) {
  EXPECT_EQ(OutputOf("stat -Lc %F /dev/stdout"), "regular empty file\n");
  EXPECT_EQ(OutputOf("/program/test seek-output"), "aBc");
  EXPECT_EQ(OutputOf("echo lost; echo a >/dev/stdout; echo b >>/dev/stdout"), "a\nb\n");
  RunSpec spec = Shell("head -c 2M /dev/zero");
  spec.limits.scratch_bytes = kMiB;
  EXPECT_EQ(OutputOf(spec).size(), 2 * kMiB);
}

TEST_P(SandboxTest, TheStreamsOpenForAProgramThatReadsTheirLinksItself) {
  const RunSpec spec = Shell(
      R"sh(path() { realpath -ms "$(readlink /proc/$$/fd/$1)"; }; cat "$(path 0)" >"$(path 1)")sh");
  EXPECT_EQ(OutputOf(spec, Content::Borrow("input")), "input");
}

TEST_P(SandboxTest, SignalsWorkAsIfTheProgramWereNotTraced) {
  EXPECT_EQ(OutputOf("trap 'echo caught' USR1 SEGV; kill -USR1 $$; kill -SEGV $$"),
            "caught\ncaught\n");
  EXPECT_EQ(OutputOf("(sleep 0.05; echo first; while kill -CONT $$; do sleep 0.01; done) &"
                     "kill -STOP $$; echo second"),
            "first\nsecond\n");
  EXPECT_EQ(OutputOf(RunSpec{.arguments = {"/bin/grep", "SigBlk", "/proc/self/status"}}),
            "SigBlk:\t0000000000000000\n");
}

TEST_P(SandboxTest, TheRelativePathOfStdinOpens) {
  RunSpec spec = Shell("cat dev/stdin");
  EXPECT_EQ(OutputOf(spec, Content::Borrow("in")), "in");
  spec.work_files = {{"dev/own", {}}};
  EXPECT_EQ(OutputOf(spec, Content::Borrow("in")), "in");
}

TEST_P(SandboxTest, OrdinaryScriptsWork) {
  EXPECT_EQ(OutputOf("exec 2>&1; set -e; cd $(mktemp -d); mkdir d; echo a >d/a; cp -p d/a b;"
                     "cp -a d e; tar cf t e; rm -r e; tar xpf t; install -m 700 b c;"
                     "chown $(id -u):$(id -g) c; sed -i s/a/b/ c; ls -l >/dev/null; mkfifo f;"
                     "cat e/a c >f & timeout 20 cat f; nice true 2>/dev/null"),
            "a\nb\n");
}

TEST_P(SandboxTest, MakeWorks) {
  if (!IsFile("/usr/bin/make")) GTEST_SKIP() << "it needs make";
  RunSpec spec = Shell("make -s -j2");
  spec.work_files = {{"Makefile", Content::Borrow("all: a\n\tcat a\na:\n\techo made >a\n")}};
  EXPECT_EQ(OutputOf(spec), "made\n");
}

TEST_P(SandboxTest, LostFilesAreTheHostsFault) {
  const RunSpec intact = Shell("true");
  RunSpec spec = intact;
  spec.files_are_intact = [] { return true; };
  EXPECT_TRUE(Execute(spec).succeeded());
  spec.files_are_intact = [] { return false; };
  RunSpec unmountable = spec;
  unmountable.program_folder = folder() / "missing";
  for (const absl::Status& status :
       {sandbox_->Run(spec, {}, {}).status(), sandbox_->Run(unmountable, {}, {}).status(),
        sandbox_->Interact(spec, intact, ExitsWith42, {}).status(),
        sandbox_->Interact(intact, spec, ExitsWith42, {}).status()}) {
    EXPECT_TRUE(IsTransient(status)) << status;
    EXPECT_THAT(status.message(), testing::HasSubstr("vanished"));
  }
}

TEST_P(SandboxTest, AFailedOrCancelledRunFreesItsSlot) {
  EXPECT_TRUE(IsTransient(sandbox_->Run({.arguments = {"/missing"}}, {}, {}).status()));
  const StopToken stop([] { return true; });
  EXPECT_TRUE(absl::IsCancelled(sandbox_->Run(Shell("sleep 20"), {}, stop).status()));
  EXPECT_EQ(sandbox_->busy_slots(), 0);
  EXPECT_EQ(OutputOf("echo fine"), "fine\n");
}

}  // namespace
}  // namespace assay
