// The process behind one Box. It is small and has one thread, so it forks quickly and safely.
//
//   server ─ socket ─ helper        network and host name namespaces, the root, the cgroups
//                     └ init        one for each run: process, mount and IPC namespaces
//                       └ program   no privileges, the filter, the limits
//
// The next init is made while the one before it works, so a request finds its namespaces ready.
// When the socket closes, however the server ended, the init kills the run and the helper removes
// the cgroups.
//
// Usage: assay-sandbox root|user [CGROUP_FOLDER...] -- [VISIBLE_PATH...] -- [OPTIONAL_PATH...]
// with the socket as descriptor 0.

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "server/os/fd.h"
#include "server/sandbox/helper/cgroup_meter.h"
#include "server/sandbox/helper/init.h"
#include "server/sandbox/helper/root.h"
#include "server/sandbox/helper/sampling_meter.h"
#include "server/sandbox/helper/system.h"

namespace assay::box {
namespace {

constexpr int kSocket = kMaxDescriptors;

// Occupies the descriptor numbers that a program will get, so that the helper's own lie above them.
void ReserveDescriptors() {
  const Fd null(Must(fcntl(Open("/dev/null", O_RDWR).get(), F_DUPFD_CLOEXEC, kSocket), "copy"));
  for (int fd = 0; fd < kSocket; ++fd) Must(dup2(null.get(), fd), "reserve a descriptor");
}

// Has the kernel kill this init when the helper dies. An init that outlived it would keep the
// socket open, and the server would wait for a report for ever.
void DieWithHelper(const Fd& helper) {
  Must(prctl(PR_SET_PDEATHSIG, SIGKILL), "tie the run to the helper");
  // The helper may have died before that call. getppid cannot tell, in a new process namespace.
  pollfd died = {.fd = helper.get(), .events = POLLIN};
  if (Must(poll(&died, 1, 0), "check on the helper") > 0) _exit(kShutDown);
}

pid_t StartInit(const Setup& setup, const Fd& helper) {
  const pid_t init = Must(syscall(SYS_clone, CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWIPC | SIGCHLD,
                                  nullptr, nullptr, nullptr, nullptr),
                          "make a run's namespaces");
  if (init == 0) {
    try {
      DieWithHelper(helper);
      _exit(ServeOneRun(setup));
    } catch (const std::exception& failure) {
      ReportFailure(kSocket, failure.what());
      _exit(kShutDown);
    }
  }
  return init;
}

void KeepTwoInits(const Setup& setup) {
  const Fd helper(Must(syscall(SYS_pidfd_open, getpid(), 0), "open a pidfd"));
  for (std::array inits = {StartInit(setup, helper), StartInit(setup, helper)};;) {
    int status = 0;
    const size_t ended = Must(wait(&status), "wait for a run") == inits[0] ? 0 : 1;
    const int ending = WIFEXITED(status) ? WEXITSTATUS(status) : kShutDown;
    if (ending == kShutDown) {
      kill(inits[1 - ended], SIGKILL);
      wait(nullptr);
      return;
    }
    if (ending == kLockHeld) Must(eventfd_write(setup.request_lock, 1), "release the request lock");
    inits[ended] = StartInit(setup, helper);
  }
}

void Serve(const std::vector<std::string>& arguments) {
  const auto first = std::ranges::find(arguments, "--");
  const auto second = std::ranges::find(arguments.rbegin(), arguments.rend(), "--").base();
  if (first == arguments.begin() || second - first < 2) throw Failure("bad arguments");
  const std::span cgroups(arguments.begin() + 1, first);
  ReserveDescriptors();
  umask(022);
  // A server that is shielded from the out-of-memory killer must not pass that on.
  if (NumberAfter("", Read("/proc/self/oom_score_adj")) < 0) Write("/proc/self/oom_score_adj", "0");

  const ResourceLimits limits;
  const bool as_root = arguments[0] == "root";
  const Identity identity(as_root);
  Must(unshare(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWUTS), "make namespaces");
  Must(sethostname("assay", 5), "set the host name");
  BuildRoot({first + 1, second - 1}, {second, arguments.end()});
  std::unique_ptr<Meter> meter = std::make_unique<SamplingMeter>();
  if (!cgroups.empty()) meter = std::make_unique<CgroupMeter>(cgroups);

  CallMonitor monitor(/*programs_own_their_output=*/!as_root, limits.open_files());

  const Fd request_lock(Must(eventfd(1, EFD_CLOEXEC), "make an eventfd"));
  KeepTwoInits({.socket = kSocket,
                .request_lock = request_lock.get(),
                .identity = identity,
                .limits = limits,
                .meter = *meter,
                .monitor = monitor});
}

}  // namespace
}  // namespace assay::box

int main(int argc, char** argv) {
  if (dup2(STDIN_FILENO, assay::box::kSocket) < 0) return 1;
  try {
    assay::box::Serve({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& failure) {
    assay::box::ReportFailure(assay::box::kSocket, failure.what());
    return 1;
  }
}
