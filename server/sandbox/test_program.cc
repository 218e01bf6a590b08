// Does for the sandbox's tests what a shell cannot. Each command is bounded and affects only its
// own run, so it is harmless even if the guard under test is missing.
//
// Usage: test-program COMMAND [NUMBER [FILE]]

#include <alloca.h>
#include <fcntl.h>
#include <pthread.h>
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
#include <tuple>
#include <utility>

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

void* Fill(size_t bytes, int sharing = MAP_PRIVATE) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  return std::memset(memory, 1, bytes);
}

// Returns 0 if all could start.
int StartThreads(int64_t count) {
  const auto wait = [](void*) -> void* {
    sleep(kLongSleepSeconds);
    return nullptr;
  };
  for (pthread_t thread{}; count > 0; --count) {
    if (pthread_create(&thread, nullptr, wait, nullptr) != 0) return 1;
  }
  return 0;
}

[[gnu::noinline]] int Recurse(size_t bytes) {
  constexpr size_t kFrameBytes = 1024;
  volatile char frame[kFrameBytes];
  frame[0] = 0;
  return (bytes > kFrameBytes ? Recurse(bytes - kFrameBytes) : 0) + frame[0];
}

[[gnu::noinline]] int UseLocalArray(size_t bytes) {
  auto* array = static_cast<volatile char*>(alloca(bytes));
  array[0] = 0;
  return array[0];
}

int UseLocalArrayInThread(size_t bytes) {
  static pid_t last_thread = 0;
  const auto use = [](void* size) -> void* {
    last_thread = gettid();
    UseLocalArray(*static_cast<size_t*>(size));
    return nullptr;
  };
  // Threads that have ended must not use up those that are traced.
  for (int i = 0; i < 20; ++i) {
    size_t size = i < 19 ? 1 : bytes;
    pthread_t thread{};
    if (pthread_create(&thread, nullptr, use, &size) != 0) return 1;
    pthread_join(thread, nullptr);
    // A joined thread stays until the init has reaped it.
    while (tgkill(getpid(), last_thread, 0) == 0) usleep(100);
  }
  return 0;
}

int UseAllocation(size_t bytes) {
  volatile char* volatile array = static_cast<char*>(std::malloc(bytes));
  array[0] = 0;
  std::free(const_cast<char*>(array));
  return 0;
}

// Reads a mapped file over and over. Returns 0 once that needs no disk, and so has not thrashed.
int ScanUntilResident(const char* path) {
  const int file = open(path, O_RDONLY);
  const off_t size = lseek(file, 0, SEEK_END);
  void* mapping = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  for (int64_t pass = 0, faults = -1; pass < 20; ++pass) {
    for (off_t at = 0; at < size; at += 4096)
      std::ignore = +static_cast<volatile char*>(mapping)[at];
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    if (std::exchange(faults, usage.ru_majflt) == usage.ru_majflt) return munmap(mapping, size);
  }
  return 1;
}

// Keeps data in pipes, which belong to no process's memory.
void FillPipes(size_t bytes) {
  constexpr int kPipeBytes = 1 << 20;
  const void* data = Fill(kPipeBytes);
  for (int ends[2]; bytes > 0 && pipe2(ends, O_NONBLOCK) == 0; bytes -= kPipeBytes) {
    fcntl(ends[1], F_SETPIPE_SZ, kPipeBytes);
    std::ignore = write(ends[1], data, kPipeBytes);
  }
}

// Holds memory while a child shares it, as posix_spawn does for a moment.
int LendMemory(size_t bytes) {
  Fill(bytes);
  const auto nap = [](void*) { return usleep(100'000); };
  constexpr size_t kStackBytes = 1 << 16;
  char* stack = static_cast<char*>(Fill(kStackBytes));
  return clone(nap, stack + kStackBytes, CLONE_VM | CLONE_VFORK | SIGCHLD, nullptr) < 0 ? 1 : 0;
}

// Pushes past the end of a stack that it has mapped itself.
void OverflowOwnStack() {
  constexpr size_t kBytes = 1 << 20;
  char* stack = static_cast<char*>(Fill(2 * kBytes));
  munmap(stack, kBytes);
  asm volatile("mov %0, %%rsp; 1: push %%rax; jmp 1b" : : "r"(stack + (2 * kBytes)));
}

// Commands whose number is in MiB.
int UseMemory(std::string_view command, size_t bytes, const char* file) {
  if (command == "peak-mib") return munmap(Fill(bytes), bytes);
  if (command == "peak-after-mapping-mib") {
    std::ignore = mmap(nullptr, 1 << 30, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
    return munmap(Fill(bytes), bytes);
  }
  if (command == "lend-mib") return LendMemory(bytes);
  if (command == "recurse-mib") return Recurse(bytes);
  if (command == "local-array-mib") return UseLocalArray(bytes);
  if (command == "thread-array-mib") return UseLocalArrayInThread(bytes);
  if (command == "allocate-mib") return UseAllocation(bytes);
  if (command == "scan-beside-mib") {
    Fill(bytes);
    return ScanUntilResident(file);
  }
  if (command == "print-mib") {
    return write(STDOUT_FILENO, Fill(bytes), bytes) == static_cast<ssize_t>(bytes) ? 0 : 1;
  }
  if (command == "hold-mib") {
    Fill(bytes);
  } else if (command == "share-mib") {
    Fill(bytes, MAP_SHARED);
  } else if (command == "pipe-mib") {
    FillPipes(bytes);
  } else {
    return 2;
  }
  return static_cast<int>(sleep(kLongSleepSeconds));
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
  } else if (command == "threads") {
    return StartThreads(number);
  } else if (command == "ruin-frame") {
    // What a function's end does after an overrun has replaced the saved frame pointer.
    asm volatile("sub $0x40000000, %rsp; mov %rsp, %rbp; leave");
  } else if (command == "overflow-own-stack") {
    OverflowOwnStack();
  } else if (command == "seek-output") {
    return write(1, "abc", 3) == 3 && lseek(1, 1, SEEK_SET) == 1 && write(1, "B", 1) == 1 ? 0 : 1;
  } else if (command == "has-own-session") {
    return getsid(0) == 1 ? 0 : 1;
  } else {
    return UseMemory(command, static_cast<size_t>(number) << 20, argc > 3 ? argv[3] : "");
  }
  return 0;
}
