// Does for the sandbox's tests what a shell cannot. Each command is bounded and affects only its
// own run, so it is harmless even if the guard under test is missing.
//
// Usage: test-program COMMAND [NUMBER]

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

constexpr unsigned kLongSleepSeconds = 20;

void PrintIfAllowed(const char* name, int64_t result) {
  if (result >= 0 || errno != ENOSYS) std::printf("%s ", name);
}

// Prints the calls that the filter lets through. All but the first are meant to be refused.
void TrySystemCalls() {
  rlimit limit{};
  PrintIfAllowed("getpid", syscall(SYS_getpid));
  PrintIfAllowed("socket", socket(AF_UNIX, SOCK_STREAM, 0));
  PrintIfAllowed("memfd_create", memfd_create("test", 0));
  PrintIfAllowed("prlimit", prlimit(getppid(), RLIMIT_CORE, nullptr, &limit));
  // The kernel would reject the arguments of the rest, with another error.
  PrintIfAllowed("socketpair", socketpair(AF_INET, -1, 0, nullptr));
  PrintIfAllowed("clone", syscall(SYS_clone, CLONE_NEWUSER | CLONE_FS, 0, 0, 0, 0));
  PrintIfAllowed("clone3", syscall(SYS_clone3, nullptr, 0));
  PrintIfAllowed("unshare", unshare(-1));
  PrintIfAllowed("shmget", shmget(IPC_PRIVATE, 0, 0));
  PrintIfAllowed("prctl", syscall(SYS_prctl, -1, 0, 0, 0, 0));
  PrintIfAllowed("ptrace", syscall(SYS_ptrace, -1, 0, 0, 0));
  PrintIfAllowed("mount", syscall(SYS_mount, 0, 0, 0, 0, 0));
}

// Prints how many children it could have at once.
void ForkUpTo(int64_t limit) {
  int count = 0;
  for (pid_t pid = 0; count < limit && (pid = fork()) >= 0; ++count) {
    if (pid == 0) _exit(0);  // It counts until someone waits for it.
  }
  std::printf("%d", count);
}

void HoldMemory(size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::memset(memory, 1, bytes);
  sleep(kLongSleepSeconds);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view command = argv[1];
  const int64_t number = argc > 2 ? std::strtoll(argv[2], nullptr, 10) : 0;
  if (command == "system-calls") {
    TrySystemCalls();
  } else if (command == "x32-call") {
    syscall(__X32_SYSCALL_BIT | SYS_getpid);
  } else if (command == "fork") {
    ForkUpTo(number);
  } else if (command == "hold-mib") {
    HoldMemory(static_cast<size_t>(number) << 20);
  } else if (command == "leads-session") {
    return getsid(0) == getpid() ? 0 : 1;
  } else {
    return 2;
  }
  return 0;
}
