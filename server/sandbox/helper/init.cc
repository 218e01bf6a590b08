#include "server/sandbox/helper/init.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "server/os/fd.h"
#include "server/sandbox/helper/executable.h"
#include "server/sandbox/helper/root.h"
#include "server/sandbox/helper/steady_timing.h"
#include "server/sandbox/helper/system.h"
#include "server/sandbox/helper/tracing.h"
#include "server/sandbox/helper/watch.h"
#include "server/sandbox/helper/work_files.h"
#include "server/sandbox/message.h"

namespace assay::box {
namespace {

// A request with the buffer that its strings point into, and its descriptors.
struct ReceivedRequest : ParsedRequest {
  std::unique_ptr<char[]> message;
  std::vector<Fd> descriptors;
  Fd work_files;
};

// Returns nothing if the server has closed the socket.
std::optional<ReceivedRequest> Receive(int socket) {
  auto message = std::make_unique_for_overwrite<char[]>(kMaxMessageBytes);
  std::vector<Fd> descriptors;
  size_t size = 0;
  // A short message is a kill that came too late for the last run.
  while (size < sizeof(Request)) {
    size = Must(ReceiveMessage(socket, {message.get(), kMaxMessageBytes}, descriptors),
                "receive a request");
    if (size == 0) return std::nullopt;
  }
  ParsedRequest parsed = ParseRequest({message.get(), size});
  Fd work_files;
  if (parsed.request.has_work_files != 0) {
    work_files = std::move(descriptors.back());
    descriptors.pop_back();
  }
  return ReceivedRequest{std::move(parsed), std::move(message), std::move(descriptors),
                         std::move(work_files)};
}

// Has the server fill /data. Returns false if it has closed the socket.
bool ReceiveDataFiles(int socket) {
  const Fd folder = MountData();
  if (!SendMessage(socket, "d", std::array{folder.get()})) return false;
  std::array<char, 1> done{};
  std::vector<Fd> none;
  return Must(ReceiveMessage(socket, done, none), "wait for the data files") > 0;
}

// The helper keeps its own descriptors above these, so placing one overwrites nothing.
void PlaceDescriptors(const std::vector<Fd>& descriptors) {
  const int count = static_cast<int>(descriptors.size());
  for (int i = 0; i < count; ++i) Must(dup2(descriptors[i].get(), i), "place a descriptor");
  constexpr int kCloseOnExec = 4;
  Must(syscall(SYS_close_range, count, ~0U, kCloseOnExec), "close descriptors");
}

void MaskChildSignal(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  Must(sigprocmask(how, &signals, nullptr), "mask a signal");
}

// `traced` is an eventfd, which the init writes once it has attached to this process.
void Execute(const Setup& setup, const ReceivedRequest& run, const Fd& traced) {
  MaskChildSignal(SIG_UNBLOCK);
  PlaceDescriptors(run.descriptors);
  Must(setpgid(0, 0), "start a process group");
  setup.limits.Apply(run.request);
  // Attaching would need CAP_SYS_PTRACE once the user has changed.
  eventfd_t ready = 0;
  Must(eventfd_read(traced.get(), &ready), "wait for the init");
  setup.identity.Assume();
  // Here, so that the files belong to the program's user and are charged to its cgroup.
  if (run.work_files.valid()) UnpackWorkFiles(run.work_files);
  if (run.request.link_program_files != 0) LinkProgramFiles();
  if (run.request.link_devices != 0) LinkDevices();
  const sock_fprog filter = {.len = static_cast<uint16_t>(run.filter.size() / sizeof(sock_filter)),
                             .filter = reinterpret_cast<sock_filter*>(run.filter.data())};
  // Otherwise, kernels before 5.16 slow the program down with mitigations.
  Must(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter),
       "load the system call filter");
  Must(execve(run.arguments[0], run.arguments.data(), run.environment.data()), "run",
       run.arguments[0]);
}

Budget BudgetFor(const ReceivedRequest& run, const ExecutableSizes& executable, const Fd& output) {
  return {
      .memory_bytes = std::max<int64_t>(0, run.request.memory_bytes - executable.read_only_bytes),
      .output_bytes = output.valid() ? run.request.output_bytes : 0,
      .processes = run.request.processes,
      .output = output.get(),
      .given_bytes = AllocatedBytes(run.descriptors[0].get()) + executable.tmpfs_bytes +
                     (run.request.has_data_files != 0 ? UsedBytes("/data") : 0)};
}

// A copy of a descriptor if it is a regular file. A copy of a pipe would keep that open.
Fd CopyIfFile(const Fd& fd, int lowest_number) {
  struct stat info{};
  if (fstat(fd.get(), &info) != 0 || !S_ISREG(info.st_mode)) return {};
  return Fd(Must(fcntl(fd.get(), F_DUPFD_CLOEXEC, lowest_number), "keep the output"));
}

// Errors in the program's set-up come back on a pipe that exec closes.
Report RunProgram(const Setup& setup, ReceivedRequest& run, const cpu_set_t& all_cpus) {
  // A language's runtime is outside /program, and costs as little as a library.
  const bool is_own = std::string_view(run.arguments[0]).starts_with("/program/");
  const ExecutableSizes executable =
      is_own ? MeasureExecutable(run.arguments[0]) : ExecutableSizes();
  const Fd output = CopyIfFile(run.descriptors[1], setup.limits.open_files());
  const Budget budget = BudgetFor(run, executable, output);
  std::array<int, 2> ends{};
  Must(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  const Fd errors(ends[0]);
  Fd errors_in(ends[1]);
  const Fd traced(Must(eventfd(0, EFD_CLOEXEC), "make an eventfd"));
  MaskChildSignal(SIG_BLOCK);

  const int64_t start_ns = MonotonicNanoseconds();
  pid_t program = 0;
  try {
    program = setup.meter.Fork(budget);
    if (program == 0) Execute(setup, run, traced);
  } catch (const std::exception& failure) {
    if (getpid() == 1) throw;
    _exit(write(errors_in.get(), failure.what(), std::strlen(failure.what())) < 0 ? 2 : 1);
  }
  Trace(program, /*stop_at_new_threads=*/is_own || setup.meter.samples_processes());
  Must(eventfd_write(traced.get(), 1), "start the program");
  errors_in.Close();
  run.descriptors.clear();
  run.work_files.Close();
  const Report report = Watch({.program = program,
                               .start_ns = start_ns,
                               .request = run.request,
                               .budget = budget,
                               .executable = executable,
                               .traces_threads = is_own,
                               .all_cpus = all_cpus},
                              setup.meter, setup.monitor, setup.socket);
  std::array<char, sizeof Report().error> text{};
  if (Must(read(errors.get(), text.data(), text.size() - 1), "read") > 0)
    throw Failure(text.data());
  return report;
}

}  // namespace

InitExit ServeOneRun(const Setup& setup) {
  Must(setsid(), "start a session");
  MountProcAndScratch();
  eventfd_t taken = 0;
  Must(eventfd_read(setup.request_lock, &taken), "take the request lock");
  std::optional<ReceivedRequest> run = Receive(setup.socket);
  if (!run) return kShutDown;
  const cpu_set_t all_cpus = PinTo(run->request.cpu);
  if (run->request.fixes_memory_layout != 0) FixMemoryLayout();
  if (run->request.has_priority != 0) RaisePriority();
  if (run->request.is_probe != 0) {
    return SendMessage(setup.socket, BytesOf(Report{.probe = Probe()})) ? kLockHeld : kShutDown;
  }
  for (size_t i = 0; i + 1 < run->mounts.size(); i += 2) {
    MountFolder(run->mounts[i], run->mounts[i + 1]);
  }
  if (run->request.has_data_files != 0 && !ReceiveDataFiles(setup.socket)) return kShutDown;
  EnterRoot(run->request.scratch_bytes, run->request.link_program_files != 0);

  const Report report = RunProgram(setup, *run, all_cpus);

  const Fd scratch = Open("/tmp", O_RDONLY);
  const int attached = scratch.get();
  if (!SendMessage(setup.socket, BytesOf(report), {&attached, run->request.return_scratch}))
    return kShutDown;
  struct statvfs space{};
  if (fstatvfs(attached, &space) != 0 || space.f_bfree != space.f_blocks) return kLockHeld;
  Must(eventfd_write(setup.request_lock, 1), "release the request lock");
  return kLockReleased;
}

}  // namespace assay::box
