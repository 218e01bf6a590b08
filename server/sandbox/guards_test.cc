// Each guard is observed directly, so that its test fails without it even where another guard would
// still stop the program. Programs touch only what the test has made.

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/os/process_tree.h"
#include "server/sandbox/test_fixture.h"

namespace assay {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class GuardTest : public SandboxFixture {
 protected:
  bool SharesNamespace(const std::string& kind) {
    const Path link = "/proc/self/ns/" + kind;
    return OutputOf("readlink -n " + link.native()) == std::filesystem::read_symlink(link);
  }

  // The words of a line in the program's /proc/self/status.
  std::vector<std::string> StatusField(const std::string& name) {
    return absl::StrSplit(OutputOf("grep ^" + name + ": /proc/self/status | cut -d: -f2"),
                          absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
  }

  // The helper of the only slot. Its inits, which have the same command line, come after it.
  pid_t HelperPid() {
    EXPECT_TRUE(sandbox_->CheckUsable().ok());
    std::vector<pid_t> processes = ProcessTree(getpid());
    std::erase_if(processes, [&](pid_t pid) {
      const std::string command =
          ReadFile(absl::StrCat("/proc/", pid, "/cmdline"), kMiB).value_or("");
      return !command.starts_with((folder() / "helper").native());
    });
    return processes.at(0);
  }

  bool Exists(const Path& path) { return Execute(Shell("test -e " + path.native())).succeeded(); }
};

INSTANTIATE_TEST_SUITE_P(, GuardTest, EveryHostKind(), HostKindName);

TEST_P(GuardTest, PidNamespace) { EXPECT_FALSE(SharesNamespace("pid")); }

TEST_P(GuardTest, IpcNamespace) { EXPECT_FALSE(SharesNamespace("ipc")); }

TEST_P(GuardTest, NetworkNamespace) { EXPECT_FALSE(SharesNamespace("net")); }

TEST_P(GuardTest, UtsNamespace) {
  EXPECT_FALSE(SharesNamespace("uts"));
  EXPECT_EQ(OutputOf("uname -n"), "assay\n");
}

TEST_P(GuardTest, MountNamespace) {
  EXPECT_FALSE(SharesNamespace("mnt"));
  EXPECT_TRUE(IsFolder(folder())) << "the helper changed the server's own root";
  EXPECT_THAT(OutputOf("cat /proc/self/mountinfo"), Not(ContainsRegex(" (shared|master):")));
}

TEST_P(GuardTest, HostFilesAreOutOfSight) {
  const Path secret = folder() / "secret";
  ASSERT_TRUE(WriteFile(secret, "").ok());
  EXPECT_TRUE(Exists("/bin/sh"));
  for (const char* route : {"", "/host", "/..", "/../host", "/proc/1/root", "/program/../.."}) {
    EXPECT_FALSE(Exists(route + secret.native())) << route;
  }
  EXPECT_THAT(OutputOf("cut -d' ' -f5 /proc/self/mountinfo"), Not(HasSubstr("/host")));
}

TEST_P(GuardTest, AnOptionalPathShowsOnlyToRunsThatAskForIt) {
  const Path file = folder() / "visible/tool";
  ASSERT_TRUE(WriteFile(file, "").ok());
  RunSpec asking = Shell("test -e " + file.native());
  RunSpec other = asking;
  other.visible.clear();
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(Execute(asking).exit_code(), 0);
    EXPECT_EQ(Execute(other).exit_code(), 1);
  }
}

TEST_P(GuardTest, OnlyTmpIsWritable) {
  RunSpec spec = Shell("cut -d' ' -f5,6 /proc/self/mountinfo | grep -v ' ro,' | cut -d' ' -f1");
  spec.shared_folder = spec.toolchain_folder = folder() / "visible";
  spec.data_files = {{"a", Content()}};
  EXPECT_EQ(OutputOf(spec), "/tmp\n");
  spec.arguments.back() = "! touch /program/new && ! touch /shared/new && touch /tmp/new";
  EXPECT_TRUE(Execute(spec).succeeded());
}

TEST_P(GuardTest, MountsIgnoreSetUserIdBitsAndTmpIgnoresDevices) {
  EXPECT_EQ(OutputOf("cut -d' ' -f5,6 /proc/self/mountinfo | sed /nosuid/d"), "");
  EXPECT_THAT(OutputOf("grep ' /tmp ' /proc/self/mountinfo"), HasSubstr("nodev"));
}

TEST_P(GuardTest, ProcShowsOnlyTheProgram) {
  EXPECT_TRUE(Exists("/proc/self/status"));
  EXPECT_FALSE(Exists("/proc/1/status"));
  EXPECT_FALSE(Exists("/proc/sys"));
}

TEST_P(GuardTest, HiddenFolders) {
  const Path early = folder() / "visible/early/answer";
  const Path late = folder() / "visible/late/answer";
  for (const Path& file : {early, late}) {
    ASSERT_TRUE(MakeFolder(file.parent_path()).ok() && WriteFile(file, "").ok());
    std::filesystem::permissions(file.parent_path(), std::filesystem::perms::all);
  }
  sandbox_->Hide(early.parent_path());  // Before the sandbox starts.
  EXPECT_FALSE(Exists(early));
  EXPECT_TRUE(Exists(late));
  sandbox_->Hide(late.parent_path());
  EXPECT_FALSE(Exists(late));
}

TEST_P(GuardTest, UserAndGroups) {
  for (const char* field : {"Uid", "Gid"}) {
    EXPECT_THAT(StatusField(field),
                testing::AllOf(testing::SizeIs(4), testing::Each(testing::Ne("0"))));
  }
  if (!sandbox_->config().value()->as_root()) {
    EXPECT_FALSE(SharesNamespace("user"));
    return;
  }
  EXPECT_THAT(StatusField("Groups"), testing::IsEmpty());
  const Interaction both =
      sandbox_->Interact(Shell("id -u >&2"), Shell("id -u >&2"), ExitsWith42, {}).value();
  EXPECT_NE(both.program.errors, both.interactor.errors);
}

TEST_P(GuardTest, NoCapabilities) {
  for (const char* field : {"CapPrm", "CapEff", "CapAmb"}) {
    EXPECT_EQ(StatusField(field).at(0), "0000000000000000") << field;
  }
}

TEST_P(GuardTest, NoNewPrivileges) { EXPECT_EQ(StatusField("NoNewPrivs").at(0), "1"); }

TEST_P(GuardTest, SystemCallFilter) {
  EXPECT_EQ(OutputOf("/program/test system-calls"), "getpid ");
}

TEST_P(GuardTest, ExtraSystemCallsAreForOneRun) {
  RunSpec spec = Shell("/program/test system-calls");
  spec.system_calls = {"socket"};
  EXPECT_EQ(OutputOf(spec), "getpid socket ");
  EXPECT_EQ(OutputOf("/program/test system-calls"), "getpid ");
  spec.system_calls = {"sokcet"};
  EXPECT_EQ(sandbox_->Run(spec, {}, {}).status().message(), "there is no system call \"sokcet\"");
}

TEST_P(GuardTest, SystemCallOfAnotherAbiKills) {
  const int status = Execute(Shell("exec /program/test x32-call")).wait_status;
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS) << status;
}

TEST_P(GuardTest, OwnSession) {
  EXPECT_TRUE(Execute(Shell("exec /program/test has-own-session")).succeeded());
}

TEST_P(GuardTest, EnvironmentIsNotInherited) {
  EXPECT_EQ(OutputOf(RunSpec{.arguments = {"/usr/bin/env"}, .environment = {"A=b"}}), "A=b\n");
}

TEST_P(GuardTest, NoSpareDescriptors) {
  RunSpec spec = Shell("ls /proc/$$/fd; true");
  EXPECT_EQ(OutputOf(spec), "0\n1\n2\n");
  spec.data_files = {{"a", Content()}};
  spec.work_files = {{"a", Content()}};
  EXPECT_EQ(OutputOf(spec), "0\n1\n2\n");
}

TEST_P(GuardTest, InputAndDataFilesAreSealed) {
  RunSpec spec = Shell(
      "for f in /dev/stdin /data/a; do"
      " (chmod u+w $f; printf x 1<>$f; truncate -s 1 $f; truncate -s 9 $f); cat $f; done");
  spec.data_files = {{"a", Content::Borrow("file")}};
  EXPECT_EQ(OutputOf(spec, Content::Borrow("input")), "inputfile");
}

TEST_P(GuardTest, ResourceLimits) {
  RunSpec spec = Shell("tr -s ' ' </proc/self/limits");
  spec.limits.memory_bytes = 64 * kMiB;
  spec.limits.scratch_bytes = 8192;
  spec.limits.output_bytes = 4096;
  const std::string limits = OutputOf(spec);
  EXPECT_THAT(limits, HasSubstr("Max core file size 0 0 "));
  EXPECT_THAT(limits, HasSubstr("Max open files 256 256 "));
  EXPECT_THAT(limits, HasSubstr("Max file size 8192 8192 "));
  EXPECT_THAT(limits, HasSubstr("Max stack size 134217728 unlimited "));
}

TEST_P(GuardTest, ProcessLimit) {
  RunSpec spec = Shell("exec /program/test fork 40");
  spec.limits.processes = 10;
  // In a user namespace, an init that is being replaced frees one more.
  EXPECT_THAT(OutputOf(spec), testing::AnyOf("9", "10"));
}

TEST_P(GuardTest, MemoryLimit) {
  RunSpec spec = Shell("exec /program/test hold-mib 48");
  spec.limits.memory_bytes = 16 * kMiB;
  EXPECT_EQ(Execute(spec).exceeded, Limit::kMemory);
  spec.arguments.back() = "head -c 48M /dev/zero >file";
  EXPECT_EQ(Execute(spec).exceeded, Limit::kMemory);
}

TEST_P(GuardTest, CgroupsDoNotSwapAndAreRemoved) {
  const auto& cgroups = sandbox_->config().value()->cgroups();
  if (!cgroups.ok()) GTEST_SKIP() << cgroups.status().message();
  const Path parent = (*cgroups)->parents()[0];
  const Path file = (*cgroups)->version() == 1 ? "memory.swappiness" : "memory.swap.max";
  std::vector<Path> own = ListFolder(parent).value();
  std::erase_if(own, [](const Path& path) {
    return !path.filename().native().starts_with(absl::StrCat("assay-", getpid(), "-"));
  });
  ASSERT_EQ(own.size(), 1);
  EXPECT_EQ(ReadFile(own[0] / file, 99).value_or("0\n"), "0\n");
  sandbox_.reset();
  EXPECT_FALSE(IsFolder(own[0]));
}

TEST_P(GuardTest, CpuLimit) {
  RunSpec spec = Shell("while :; do :; done & sleep 20; echo survived");
  spec.limits.cpu_time = absl::Milliseconds(20);
  const RunResult result = Execute(spec);
  EXPECT_EQ(result.exceeded, Limit::kCpu);
  EXPECT_EQ(result.output, "");
}

TEST_P(GuardTest, WallLimit) {
  RunSpec spec = Shell("exec sleep 20");
  spec.limits.wall_time = absl::Milliseconds(200);
  EXPECT_EQ(Execute(spec).exceeded, Limit::kWall);
}

TEST_P(GuardTest, OutputLimit) {
  RunSpec spec = Shell("head -c 100 /dev/zero");
  spec.limits.output_bytes = 100;
  EXPECT_EQ(OutputOf(spec).size(), 100);
  for (const auto& [script, limit] : {std::pair("head -c 101 /dev/zero", Limit::kOutput),
                                      std::pair("truncate -s 101 /dev/stdout", Limit::kOutput),
                                      std::pair("head -c 66M /dev/zero >&2", Limit::kErrors)}) {
    spec.arguments.back() = absl::StrCat(script, "; sleep 20");
    const RunResult result = Execute(spec);
    EXPECT_EQ(result.exceeded, limit) << script;
    EXPECT_LE(result.output.size(), 100) << script;
    EXPECT_TRUE(WIFSIGNALED(result.wait_status)) << script;
  }
}

TEST_P(GuardTest, ScratchLimit) {
  // Each file is within RLIMIT_FSIZE.
  RunSpec spec = Shell("head -c 700K /dev/zero >a && head -c 700K /dev/zero >b");
  spec.limits.scratch_bytes = kMiB;
  EXPECT_EQ(Execute(spec).exceeded, Limit::kScratch);
  EXPECT_EQ(Execute(Shell("seq 5000 | xargs touch")).exceeded, Limit::kScratch);
}

TEST_P(GuardTest, NothingOutlivesARun) {
  EXPECT_EQ(OutputOf("touch left; (sleep 20; echo alive) &"), "");
  for (int i = 0; i < 3; ++i) EXPECT_EQ(OutputOf("ls -A /tmp"), "dev\n");
}

TEST_P(GuardTest, ARunEndsWithItsHelper) {
  const pid_t helper = HelperPid();
  bool killed = false;
  const StopToken kill_helper_once_the_program_runs([&] {
    // The helper, its two inits and the program.
    if (!killed && ProcessTree(helper).size() > 3) killed = kill(helper, SIGKILL) == 0;
    return false;
  });
  const auto result = sandbox_->Run(Shell("exec sleep 20"), {}, kill_helper_once_the_program_runs);
  EXPECT_THAT(result.status().message(), HasSubstr("helper process died"));
  EXPECT_EQ(OutputOf("echo replaced"), "replaced\n");
}

TEST_P(GuardTest, ShieldFromTheOomKillerIsNotInherited) {
  const Path score = "/proc/self/oom_score_adj";
  const std::string original = ReadFile(score, 99).value();
  if (!WriteFile(score, "-1").ok()) GTEST_SKIP() << "it needs CAP_SYS_RESOURCE";
  const absl::Cleanup restore = [&] { WriteFile(score, original).IgnoreError(); };
  EXPECT_EQ(OutputOf("cat /proc/self/oom_score_adj"), "0\n");
}

}  // namespace
}  // namespace assay
