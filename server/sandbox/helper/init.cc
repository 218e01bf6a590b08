#include "server/sandbox/helper/init.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "server/os/fd.h"
#include "server/sandbox/helper/root.h"
#include "server/sandbox/helper/system.h"
#include "server/sandbox/helper/watch.h"
#include "server/sandbox/message.h"

namespace assay::box {
namespace {

constexpr int kOpenFiles = 256;

// A request, taken apart.
struct Order {
  std::unique_ptr<char[]> message = std::make_unique_for_overwrite<char[]>(kMaxMessageBytes);
  Request request{};
  std::vector<Fd> descriptors;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  std::vector<char*> mounts;
};

std::optional<Order> Receive(int socket) {
  Order order;
  size_t size = 0;
  // A short message is a kill that came too late for the last run.
  while (size < sizeof(Request)) {
    size = Must(ReceiveMessage(socket, {order.message.get(), kMaxMessageBytes}, order.descriptors),
                "receive a request");
    if (size == 0) return std::nullopt;
  }
  std::memcpy(&order.request, order.message.get(), sizeof(Request));
  for (size_t at = sizeof(Request); at < size; at += std::strlen(&order.message[at]) + 1) {
    auto* list = &order.mounts;
    if (order.environment.size() < order.request.variable_count) list = &order.environment;
    if (order.arguments.size() < order.request.argument_count) list = &order.arguments;
    list->push_back(&order.message[at]);
  }
  order.arguments.push_back(nullptr);
  order.environment.push_back(nullptr);
  return order;
}

void SetLimit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  Must(setrlimit(resource, &limit), "set a resource limit");
}

// The helper keeps its own descriptors above these, so placing one overwrites nothing.
void PlaceDescriptors(const std::vector<Fd>& descriptors) {
  const int count = static_cast<int>(descriptors.size());
  for (int i = 0; i < count; ++i) Must(dup2(descriptors[i].get(), i), "place a descriptor");
  constexpr int kCloseOnExec = 4;
  Must(syscall(SYS_close_range, count, ~0U, kCloseOnExec), "close descriptors");
}

void Execute(const Setup& setup, const Order& order) {
  PlaceDescriptors(order.descriptors);
  Must(setsid(), "start a session");
  SetLimit(RLIMIT_CORE, 0);
  SetLimit(RLIMIT_NOFILE, kOpenFiles);
  SetLimit(RLIMIT_FSIZE, order.request.scratch_bytes);
  // Beyond the memory limit, so that deep recursion meets that one.
  SetLimit(RLIMIT_STACK, order.request.memory_bytes + (int64_t{64} << 20));
  setup.identity.Assume();
  const sock_fprog filter = {.len = static_cast<uint16_t>(setup.filter.size()),
                             .filter = setup.filter.data()};
  // Otherwise, kernels before 5.16 slow the program down with mitigations.
  Must(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter),
       "load the system call filter");
  Must(execve(order.arguments[0], order.arguments.data(), order.environment.data()), "run",
       order.arguments[0]);
}

// Returns once the program runs. Set-up errors come back on a pipe that exec closes.
pid_t Start(const Setup& setup, const Order& order) {
  std::array<int, 2> ends{};
  Must(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  const Fd errors(ends[0]);
  Fd errors_in(ends[1]);
  pid_t pid = 0;
  try {
    pid = setup.meter.Fork(order.request);
    if (pid == 0) Execute(setup, order);
  } catch (const Failure& failure) {
    if (getpid() == 1) throw;
    _exit(write(errors_in.get(), failure.what(), std::strlen(failure.what())) < 0 ? 2 : 1);
  }
  errors_in.Close();
  std::array<char, sizeof Report().error> text{};
  if (Must(read(errors.get(), text.data(), text.size() - 1), "read") > 0)
    throw Failure(text.data());
  return pid;
}

}  // namespace

Ending ServeOneRun(const Setup& setup) {
  MountProcAndScratch();
  eventfd_t taken = 0;
  Must(eventfd_read(setup.turn, &taken), "wait for a turn");
  std::optional<Order> order = Receive(setup.socket);
  if (!order) return kFinal;
  for (size_t i = 0; i + 1 < order->mounts.size(); i += 2) {
    MountFolder(order->mounts[i], order->mounts[i + 1]);
  }
  EnterRoot(order->request.scratch_bytes);

  const int64_t start_ns = MonotonicNanoseconds();
  const pid_t program = Start(setup, *order);
  Must(dup2(order->descriptors[0].get(), STDIN_FILENO), "keep the input");  // For its size.
  order->descriptors.clear();
  const Report report = Watch(program, start_ns, order->request, setup.meter, setup.socket);

  const Fd scratch = Open("/tmp", O_RDONLY);
  const int attached = scratch.get();
  if (!SendMessage(setup.socket, BytesOf(report), {&attached, order->request.return_scratch}))
    return kFinal;
  struct statvfs space{};
  if (fstatvfs(attached, &space) != 0 || space.f_bfree != space.f_blocks) return kTurnKept;
  Must(eventfd_write(setup.turn, 1), "pass the turn");
  return kTurnPassed;
}

}  // namespace assay::box
