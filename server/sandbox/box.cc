#include "server/sandbox/box.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/random/random.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "server/os/fd.h"
#include "server/os/file.h"
#include "server/os/process_tree.h"
#include "server/sandbox/message.h"
#include "server/status/status.h"

namespace assay {
namespace {

absl::Status Broken(std::string_view cause) {
  return absl::AbortedError(absl::StrCat("sandbox: ", cause));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Box>> Box::Open(const Blueprint& blueprint) {
  auto box = absl::WrapUnique(new Box(blueprint));
  if (blueprint.cgroups().ok()) {
    const std::string name =
        absl::StrCat("assay-", getpid(), "-", absl::Hex(absl::Uniform<uint64_t>(absl::BitGen())));
    for (const Path& parent : (*blueprint.cgroups())->parents()) {
      box->cgroup_folders_.push_back(parent / name);
    }
  }
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot make a socket");
  }
  box->socket_ = Fd(ends[0]);
  const Fd far_end(ends[1]);
  ASSIGN_OR_RETURN(
      box->helper_,
      JudgeFailure("sandbox",
                   Subprocess::Start({.arguments = blueprint.HelperArguments(box->cgroup_folders_),
                                      .descriptors = {far_end.get(), blueprint.filter()},
                                      .ends_by_itself = true})));
  return box;
}

Box::~Box() {
  socket_.Close();
  if (helper_ == nullptr || helper_->Kill(absl::Seconds(5)) == 0) return;
  // It did not get to remove them, and its run may take a moment to die.
  for (const Path& folder : cgroup_folders_) {
    for (int tries = 0; rmdir(folder.c_str()) != 0 && errno == EBUSY && tries < 200; ++tries) {
      usleep(5000);
    }
  }
}

absl::StatusOr<std::string> Box::Encode(const RunSpec& spec) const {
  std::vector<std::string> strings = spec.arguments;
  strings.insert(strings.end(), spec.environment.begin(), spec.environment.end());
  for (const auto& [folder, target] :
       {std::pair(&spec.program_folder, "/program"), std::pair(&spec.shared_folder, "/shared")}) {
    if (!folder->empty()) strings.insert(strings.end(), {*folder, target});
  }
  for (const Path& folder : blueprint_.hidden()) strings.insert(strings.end(), {"", folder});

  const box::Request request = {.cpu_ns = absl::ToInt64Nanoseconds(spec.limits.cpu_time),
                                .wall_ns = absl::ToInt64Nanoseconds(spec.limits.wall_time),
                                .memory_bytes = spec.limits.memory_bytes,
                                .scratch_bytes = spec.limits.scratch_bytes,
                                .processes = spec.limits.processes,
                                .argument_count = static_cast<uint32_t>(spec.arguments.size()),
                                .variable_count = static_cast<uint32_t>(spec.environment.size()),
                                .return_scratch = spec.inspect_scratch ? 1U : 0U};
  std::string message(box::BytesOf(request));
  for (const std::string& text : strings) {
    if (absl::StrContains(text, '\0')) return Broken("an argument holds a NUL byte");
    message.append(text).push_back('\0');
  }
  return message;
}

bool Box::HasDied() const {
  pollfd stirred = {.fd = socket_.get(), .events = POLLIN};
  return poll(&stirred, 1, 0) != 0;
}

absl::Status Box::Start(const RunSpec& spec, Streams streams) {
  ASSIGN_OR_RETURN(const std::string message, Encode(spec));
  std::vector<int> descriptors = {streams.input, streams.output, streams.errors};
  descriptors.insert(descriptors.end(), spec.files.begin(), spec.files.end());
  // The program will share their offsets with us and with earlier runs. Pipes have none.
  for (const int fd : descriptors) lseek(fd, 0, SEEK_SET);
  if (box::SendMessage(socket_.get(), message, descriptors)) return absl::OkStatus();
  // A helper that has gone has left its reason, for Finish to read.
  if (errno == EPIPE || errno == ECONNRESET) return absl::OkStatus();
  return Broken(absl::ErrnoToStatus(errno, "cannot send the request").message());
}

void Box::Kill() { box::SendMessage(socket_.get(), "k"); }

bool Box::IsAsleep() const {
  constexpr size_t kHelperAndInits = 3;
  const std::vector<pid_t> processes = ProcessTree(helper_->pid());
  return processes.size() > kHelperAndInits && std::ranges::all_of(processes, assay::IsAsleep) &&
         ProcessTree(helper_->pid()) == processes;
}

absl::StatusOr<RunResult> Box::Finish(const RunSpec& spec) {
  box::Report report{};
  std::vector<Fd> scratch;
  const std::span buffer(reinterpret_cast<char*>(&report), sizeof report);
  ssize_t size = box::ReceiveMessage(socket_.get(), buffer, scratch);
  // A helper that ends with a request unread resets the socket once, ahead of its last words.
  if (size == 0) size = box::ReceiveMessage(socket_.get(), buffer, scratch);
  if (size != sizeof report) return Broken("its helper process died");
  if (report.error[0] != '\0') return Broken(report.error);
  RunResult result = {.exceeded = report.exceeded,
                      .wait_status = report.wait_status,
                      .cpu_time = absl::Nanoseconds(report.cpu_ns),
                      .wall_time = absl::Nanoseconds(report.wall_ns),
                      .waited = absl::Nanoseconds(report.waited_ns),
                      .peak_memory_bytes = report.peak_bytes};
  if (!scratch.empty()) {
    RETURN_IF_ERROR(spec.inspect_scratch(absl::StrCat("/proc/self/fd/", scratch[0].get()), result));
  }
  return result;
}

}  // namespace assay
