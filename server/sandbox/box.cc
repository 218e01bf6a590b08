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
#include "server/sandbox/data_files.h"
#include "server/sandbox/message.h"
#include "server/sandbox/streams.h"
#include "server/sandbox/work_files.h"
#include "server/status/status.h"

namespace assay {
namespace {

absl::Status SandboxError(std::string_view cause) {
  return absl::AbortedError(absl::StrCat("sandbox: ", cause));
}

absl::Status KeepWorkFiles(const Path& scratch, const RunLimits& limits, RunResult& result) {
  auto files = CollectWorkFiles(scratch, limits.scratch_bytes);
  if (absl::IsOutOfRange(files.status())) {
    if (result.exceeded == Limit::kNone) result.exceeded = Limit::kScratch;
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(result.work_files, std::move(files));
  return absl::OkStatus();
}

absl::Status KeepOutputFile(const Path& scratch, const RunSpec& spec, RunResult& result) {
  auto files = CollectWorkFile(scratch, spec.output_file, spec.limits.output_bytes);
  if (absl::IsOutOfRange(files.status())) {
    // Endless output also fills the disk or the memory, but is the cause of that.
    result.exceeded = Limit::kOutput;
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(files.status());
  result.work_files.merge(*files);
  return absl::OkStatus();
}

// Receives the helper's next message, and turns a report of its failure into an error.
absl::StatusOr<box::Report> ReceiveFromHelper(const Fd& socket, ssize_t expected_size,
                                              std::vector<Fd>& attached) {
  box::Report report{};
  const std::span buffer(reinterpret_cast<char*>(&report), sizeof report);
  ssize_t size = box::ReceiveMessage(socket.get(), buffer, attached);
  // A helper that ends with a request unread resets the socket once, before its report arrives.
  if (size == 0) size = box::ReceiveMessage(socket.get(), buffer, attached);
  if (size == sizeof report && report.error[0] != '\0') return SandboxError(report.error);
  if (size != expected_size) return SandboxError("its helper process died");
  return report;
}

absl::Status SendToHelper(const Fd& socket, std::string_view message,
                          std::span<const int> descriptors = {}) {
  if (box::SendMessage(socket.get(), message, descriptors)) return absl::OkStatus();
  // A helper that has exited has sent its error, which is received next.
  if (errno == EPIPE || errno == ECONNRESET) return absl::OkStatus();
  return SandboxError(SystemError(errno, "cannot send the request").message());
}

}  // namespace

absl::StatusOr<std::string> EncodeRequest(const RunSpec& spec,
                                          const std::vector<BoxConfig::Mount>& mounts,
                                          std::string_view filter, std::optional<int> cpu) {
  std::vector<std::string> strings = spec.arguments;
  strings.insert(strings.end(), spec.environment.begin(), spec.environment.end());
  for (const auto& [source, target] : mounts) strings.insert(strings.end(), {source, target});

  const box::Request request = {.cpu_ns = absl::ToInt64Nanoseconds(spec.limits.cpu_time),
                                .wall_ns = absl::ToInt64Nanoseconds(spec.limits.wall_time),
                                .memory_bytes = spec.limits.memory_bytes,
                                .output_bytes = spec.limits.output_bytes,
                                .scratch_bytes = spec.limits.scratch_bytes,
                                .stack_bytes = spec.limits.stack_bytes,
                                .filter_bytes = filter.size(),
                                .processes = spec.limits.processes,
                                .cpu = cpu.value_or(-1),
                                .argument_count = static_cast<uint32_t>(spec.arguments.size()),
                                .variable_count = static_cast<uint32_t>(spec.environment.size()),
                                .return_scratch = spec.keep_work_files ||
                                                  !spec.output_file.empty() ||
                                                  spec.inspect_scratch != nullptr,
                                .has_work_files = !spec.work_files.empty(),
                                .has_data_files = !spec.data_files.empty(),
                                .link_program_files = spec.link_program_files,
                                .link_devices = spec.link_devices,
                                .fixes_memory_layout = spec.fixes_memory_layout,
                                .has_priority = spec.has_priority};
  std::string message = absl::StrCat(box::BytesOf(request), filter);
  for (const std::string& text : strings) {
    if (absl::StrContains(text, '\0')) return SandboxError("an argument holds a NUL byte");
    message.append(text).push_back('\0');
  }
  return message;
}

absl::StatusOr<std::unique_ptr<Box>> Box::Open(const BoxConfig& config) {
  auto box = absl::WrapUnique(new Box(config));
  if (config.cgroups().ok()) {
    const std::string name =
        absl::StrCat("assay-", getpid(), "-", absl::Hex(absl::Uniform<uint64_t>(absl::BitGen())));
    for (const Path& parent : (*config.cgroups())->parents()) {
      box->cgroup_folders_.push_back(parent / name);
    }
  }
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return SystemError(errno, "cannot make a socket");
  }
  box->socket_ = Fd(ends[0]);
  const Fd helper_end(ends[1]);
  ASSIGN_OR_RETURN(
      box->helper_,
      BlameHost("sandbox",
                Subprocess::Start({.arguments = config.HelperArguments(box->cgroup_folders_),
                                   .descriptors = {helper_end.get()},
                                   .ends_by_itself = true})));
  return box;
}

Box::~Box() {
  socket_.Close();
  if (helper_ == nullptr || helper_->Kill(absl::Seconds(5)) == 0) return;
  // The helper died without removing its cgroups. They are busy until the run has died too.
  for (const Path& folder : cgroup_folders_) {
    for (int tries = 0; rmdir(folder.c_str()) != 0 && errno == EBUSY && tries < 200; ++tries) {
      usleep(5000);
    }
  }
}

bool Box::HasDied() const {
  pollfd event = {.fd = socket_.get(), .events = POLLIN};
  return poll(&event, 1, 0) != 0;
}

absl::Status Box::Start(const RunSpec& spec, Streams streams) {
  ASSIGN_OR_RETURN(const std::string_view filter, config_.FilterFor(spec));
  ASSIGN_OR_RETURN(const std::string message,
                   EncodeRequest(spec, config_.MountsFor(spec), filter, cpu_));
  std::vector<int> descriptors = {streams.input, streams.output, streams.errors};
  Fd archive;
  if (!spec.work_files.empty()) {
    ASSIGN_OR_RETURN(archive, PackWorkFiles(spec.work_files));
    descriptors.push_back(archive.get());
  }
  // The receiver shares each file's offset, which writing left at the end. Pipes have none.
  for (const int fd : descriptors) lseek(fd, 0, SEEK_SET);
  RETURN_IF_ERROR(SendToHelper(socket_, message, descriptors));
  if (spec.data_files.empty()) return absl::OkStatus();

  std::vector<Fd> folder;
  RETURN_IF_ERROR(ReceiveFromHelper(socket_, 1, folder).status());
  RETURN_IF_ERROR(WriteDataFiles(spec.data_files, folder.at(0)));
  return SendToHelper(socket_, "d");
}

absl::StatusOr<ProbeTimes> Box::Probe(const RunSpec& spec) {
  const box::Request request = {
      .cpu = cpu_.value_or(-1), .has_priority = spec.has_priority, .is_probe = 1};
  RETURN_IF_ERROR(SendToHelper(socket_, box::BytesOf(request)));
  std::vector<Fd> none;
  ASSIGN_OR_RETURN(const box::Report report, ReceiveFromHelper(socket_, sizeof(box::Report), none));
  return report.probe;
}

void Box::Kill() { box::SendMessage(socket_.get(), "k"); }

absl::StatusOr<RunResult> Box::Finish(const RunSpec& spec) {
  std::vector<Fd> scratch;
  ASSIGN_OR_RETURN(const box::Report report,
                   ReceiveFromHelper(socket_, sizeof(box::Report), scratch));
  RunResult result = {.exceeded = report.exceeded,
                      .wait_status = report.wait_status,
                      .cpu_time = absl::Nanoseconds(report.cpu_ns),
                      .wall_time = absl::Nanoseconds(report.wall_ns),
                      .waited = absl::Nanoseconds(report.waited_ns),
                      .peak_memory_bytes = report.peak_bytes,
                      .demand = report.demand,
                      .reached_process_limit = report.reached_process_limit};
  if (scratch.empty()) return result;
  const Path folder = absl::StrCat("/proc/self/fd/", scratch[0].get());
  if (spec.keep_work_files) RETURN_IF_ERROR(KeepWorkFiles(folder, spec.limits, result));
  if (!spec.output_file.empty()) RETURN_IF_ERROR(KeepOutputFile(folder, spec, result));
  if (spec.inspect_scratch) RETURN_IF_ERROR(spec.inspect_scratch(folder, result));
  return result;
}

}  // namespace assay
