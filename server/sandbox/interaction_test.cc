// The rules of Runner::Interact.

#include <sys/wait.h>

#include <string>

#include "gtest/gtest.h"
#include "server/sandbox/test_fixture.h"

namespace assay {
namespace {

class InteractionTest : public SandboxFixture {
 protected:
  Interaction Interact(const std::string& program, const std::string& interactor) {
    return sandbox_->Interact(Shell(program), Shell(interactor), ExitsWith42, {}).value();
  }
};

INSTANTIATE_TEST_SUITE_P(, InteractionTest, EveryHostKind(), HostKindName);

TEST_P(InteractionTest, EachReadsWhatTheOtherWrites) {
  const Interaction result =
      Interact("read n; echo $((n + 1))", "echo 6; read n; echo $n >&2; exit 42");
  EXPECT_TRUE(result.program.succeeded());
  EXPECT_EQ(result.interactor.errors, "7\n");
  EXPECT_TRUE(result.interactor_decided);
}

TEST_P(InteractionTest, AfterApprovalTheProgramSeesTheEndOfInputAndGetsNoSigpipe) {
  const Interaction result = Interact("cat >&2; head -c 1M /dev/zero", "echo bye; exit 42");
  EXPECT_TRUE(result.program.succeeded());
  EXPECT_EQ(result.program.errors, "bye\n");
  EXPECT_TRUE(result.interactor_decided);
}

TEST_P(InteractionTest, AfterAnyOtherEndingTheProgramIsKilled) {
  for (const char* ending : {"exit 0", "exit 43", "kill -9 $$"}) {
    const Interaction result = Interact("read line; echo saw the end >&2", ending);
    EXPECT_TRUE(WIFSIGNALED(result.program.wait_status)) << ending;
    EXPECT_EQ(result.program.exceeded, Limit::kNone);
    EXPECT_EQ(result.program.errors, "");
    EXPECT_TRUE(result.interactor_decided);
  }
}

TEST_P(InteractionTest, AnInteractorThatWaitsForAnEndedProgramHasNotDecided) {
  const Interaction result = Interact("echo last; exit 1", "cat >&2; exit 43");
  EXPECT_EQ(result.program.exit_code(), 1);
  EXPECT_EQ(result.interactor.errors, "last\n");
  EXPECT_EQ(result.interactor.exit_code(), 43);
  EXPECT_FALSE(result.interactor_decided);
}

TEST_P(InteractionTest, AnInteractorThatWritesToAnEndedProgramGetsNoSigpipeAndDecides) {
  const Interaction result = Interact("echo wrong", "head -c 1M /dev/zero && read a && exit 43");
  EXPECT_EQ(result.interactor.exit_code(), 43);
  EXPECT_TRUE(result.interactor_decided);
}

TEST_P(InteractionTest, EachPipeHoldsAMebibyte) {
  // Each side writes all before it reads.
  const std::string script = "dd if=/dev/zero bs=1M count=1 status=none; head -c 1M | wc -c >&2";
  const Interaction result = Interact(script, script + "; exit 42");
  EXPECT_EQ(result.program.errors, "1048576\n");
  EXPECT_EQ(result.interactor.errors, "1048576\n");
}

TEST_P(InteractionTest, AnInteractorThatClosesItsOutputEndsTheProgramsInput) {
  const Interaction result = Interact("wc -l", "seq 3; exec >&-; read n; echo $n >&2; exit 42");
  EXPECT_TRUE(result.program.succeeded());
  EXPECT_EQ(result.interactor.errors, "3\n");
  EXPECT_TRUE(result.interactor_decided);
}

TEST_P(InteractionTest, AnInteractorDecidesUnlessItWaitsForTheProgramThatItsClosingEnded) {
  EXPECT_TRUE(Interact("cat; exit 1", "exec >&-; sleep 0.1; exit 43").interactor_decided);
  EXPECT_FALSE(Interact("cat; exit 1", "exec >&-; read n; exit 43").interactor_decided);
}

TEST_P(InteractionTest, AProgramThatClosesItsOutputHasNotEnded) {
  const Interaction result =
      Interact("exec >&-; sleep 0.1; exit 1", "read n; echo saw the end >&2; exit 43");
  EXPECT_EQ(result.program.exit_code(), 1) << "an earlier rejection would have killed it";
  EXPECT_EQ(result.interactor.errors, "saw the end\n");
  EXPECT_FALSE(result.interactor_decided);
}

TEST_P(InteractionTest, EachSideHasItsOwnFiles) {
  RunSpec program = Shell("cat mine /data/own; echo; read reply; echo $reply >got");
  program.work_files = {{"mine", Content::Borrow("p")}};
  program.data_files = {{"own", Content::Borrow("3")}};
  RunSpec interactor = Shell("read line; echo $line >>notes/log; cat /data/own; exit 42");
  interactor.work_files = {{"notes/log", Content::Borrow("heard ")}};
  interactor.data_files = {{"own", Content::Borrow("i\n")}};
  program.keep_work_files = interactor.keep_work_files = true;
  const Interaction result = sandbox_->Interact(program, interactor, ExitsWith42, {}).value();
  using Texts = decltype(RunResult::work_files);
  EXPECT_EQ(result.program.work_files, (Texts{{"got", "i\n"}, {"mine", "p"}}));
  EXPECT_EQ(result.interactor.work_files, (Texts{{"notes/log", "heard p3\n"}}));
}

// An interactor that sends `text`, and then reads to the end if `heard` is set.
auto Saying(const std::string& text, bool approves, std::string* heard = nullptr) {
  return [=](ProgramLink link) -> absl::StatusOr<TrustedEnding> {
    link.start_program();
    RETURN_IF_ERROR(WriteAll(link.to_program.get(), text));
    link.to_program.Close();
    if (heard != nullptr) {
      *heard = Content::Descriptor(link.from_program.get(), "").Read(kMiB).value();
    }
    return TrustedEnding{.approves = approves};
  };
}

TEST_P(InteractionTest, ATrustedInteractorSeesTheEndOnceTheProgramHasEnded) {
  std::string heard;
  const RunResult result =
      sandbox_->InteractWithTrusted(Shell("cat; exit 3"), Saying("6\n", false, &heard), {}).value();
  EXPECT_EQ(heard, "6\n");
  EXPECT_EQ(result.exit_code(), 3);
}

TEST_P(InteractionTest, NeitherSideOfATrustedInteractionBlocksOnTheOthersEnd) {
  const std::string flood(4 * kMiB, 'x');
  EXPECT_TRUE(sandbox_->InteractWithTrusted(Shell("true"), Saying(flood, true), {})->succeeded());
  EXPECT_TRUE(sandbox_->InteractWithTrusted(Shell("head -c 4M /dev/zero"), Saying("", true), {})
                  ->succeeded());
}

TEST_P(InteractionTest, ATrustedInteractorsRejectionOrErrorKillsTheProgram) {
  const RunResult result =
      sandbox_->InteractWithTrusted(Shell("sleep 1000"), Saying("", false), {}).value();
  EXPECT_TRUE(WIFSIGNALED(result.wait_status));
  EXPECT_EQ(result.exceeded, Limit::kNone);
  const auto failing = [](const ProgramLink&) { return ProblemError("broken"); };
  EXPECT_EQ(sandbox_->InteractWithTrusted(Shell("sleep 1000"), failing, {}).status(),
            ProblemError("broken"));
}

}  // namespace
}  // namespace assay
