#include "server/sandbox/sandbox.h"

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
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
                                     sandbox.Interact(spec, spec, {0}, {}).status()}) {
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

TEST_P(SandboxTest, NumbersReadableFilesFromThree) {
  RunSpec spec = Shell("cat <&3; cat /dev/fd/3 /dev/fd/4 /dev/fd/5 /dev/fd/6 /dev/fd/7 work");
  for (const char* text : {"a", "b", "c", "d", "e"})
    spec.readable_files.push_back(Content::Borrow(text));
  spec.work_files = {{"work", Content::Borrow("!")}};
  EXPECT_EQ(OutputOf(spec), "aabcde!");
  spec.readable_files.emplace_back();
  EXPECT_TRUE(IsFault(Fault::kCaller, sandbox_->Run(spec, {}, {}).status()));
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
        sandbox_->Interact(spec, intact, {0}, {}).status(),
        sandbox_->Interact(intact, spec, {0}, {}).status()}) {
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
