#include "server/plugins/process.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/ascii.h"
#include "absl/time/clock.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/util/delimited_message_util.h"
#include "server/os/host.h"
#include "server/os/process_tree.h"
#include "server/plugins/deadline.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr size_t kStderrKept = 500;
constexpr size_t kPipeBytes = 1 << 16;
constexpr size_t kLongestVarint = 10;

// Python finds the SDK of the installation that runs the plugin, which on a worker is not the one
// that it was written with. A fixed hash seed gives a set of strings the same order every time.
std::map<std::string, std::string> PythonVariables() {
  std::string path = InstallPrefix() / "share/assay/python-sdk";
  const char* const own = std::getenv("PYTHONPATH");
  if (own != nullptr && *own != '\0') absl::StrAppend(&path, ":", own);
  return {{"PYTHONPATH", path}, {"PYTHONHASHSEED", "0"}, {"ASSAY_HOSTED", "1"}};
}

absl::Status NotAReply(std::string_view received) {
  return ProblemError(
      absl::StrCat("it wrote something other than its reply, starting ", Quote(received, 40)));
}

// The body of the length-delimited message in `received`, once it is whole.
absl::StatusOr<std::optional<std::string_view>> Unframe(std::string_view received) {
  google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(received.data()),
                                                static_cast<int>(received.size()));
  uint64_t length = 0;
  if (!stream.ReadVarint64(&length)) {
    if (received.size() < kLongestVarint) return std::nullopt;
    return NotAReply(received);
  }
  if (length > kMaxPluginMessageBytes) {
    return ProblemError(absl::StrCat("its reply of ", length, " bytes is above the limit of ",
                                     kMaxPluginMessageBytes / kMiB, " MiB"));
  }
  const std::string_view body = received.substr(stream.CurrentPosition());
  if (body.size() > length) return NotAReply(received);
  return body.size() == length ? std::optional(body) : std::nullopt;
}

}  // namespace

absl::StatusOr<std::unique_ptr<PluginProcess>> PluginProcess::Start(const Path& executable,
                                                                    const std::vector<int>& extra) {
  ASSIGN_OR_RETURN(Pipe in, MakePipe());
  ASSIGN_OR_RETURN(Pipe out, MakePipe());
  ASSIGN_OR_RETURN(Pipe errors, MakePipe());
  auto plugin = absl::WrapUnique(new PluginProcess());
  std::vector descriptors = {in.read_end.get(), out.write_end.get(), errors.write_end.get()};
  descriptors.insert(descriptors.end(), extra.begin(), extra.end());
  ASSIGN_OR_RETURN(plugin->process_, Subprocess::Start({.arguments = {executable},
                                                        .descriptors = std::move(descriptors),
                                                        .variables = PythonVariables()}));
  plugin->requests_ = std::move(in.write_end);
  plugin->replies_ = std::move(out.read_end);
  plugin->stderr_ = std::move(errors.read_end);
  fcntl(plugin->requests_.get(), F_SETFL, O_NONBLOCK);
  fcntl(plugin->stderr_.get(), F_SETFL, O_NONBLOCK);
  return plugin;
}

absl::StatusOr<v1::SolverResponse> PluginProcess::Call(v1::SolverRequest& request,
                                                       const PluginLimits& limits,
                                                       const StopToken& stop) {
  request.set_id(++calls_);
  std::string framed;
  {
    google::protobuf::io::StringOutputStream stream(&framed);
    google::protobuf::util::SerializeDelimitedToZeroCopyStream(request, &stream);
  }
  stderr_tail_.clear();
  std::string received;
  const absl::StatusOr<std::string_view> body = Exchange(framed, received, limits, stop);
  v1::SolverResponse response;
  if (body.ok() && response.ParseFromString(*body) && response.id() == request.id()) {
    return response;
  }

  absl::Status failure = body.ok() ? NotAReply(received) : body.status();
  CollectStderr();
  const std::string_view stderr_end = absl::StripAsciiWhitespace(stderr_tail_);
  if (stderr_end.empty()) return failure;
  return absl::Status(failure.code(), absl::StrCat(failure.message(),
                                                   "; its stderr ends: ", Printable(stderr_end)));
}

bool PluginProcess::Ready() const {
  pollfd activity = {.fd = replies_.get(), .events = POLLIN};
  return calls_ == 0 || poll(&activity, 1, 0) == 0;
}

absl::StatusOr<std::string_view> PluginProcess::Exchange(std::string_view unsent,
                                                         std::string& received,
                                                         const PluginLimits& limits,
                                                         const StopToken& stop) {
  const absl::Time start = absl::Now();
  Deadline deadline(start, limits.deadline + absl::Seconds(std::ssize(unsent) / kMiB));
  // Looking at memory costs more than a quick call, so those are only sampled.
  absl::Time next_check =
      std::min(start + StopToken::kPollInterval, memory_checked_ + absl::Seconds(1));
  while (true) {
    if (!unsent.empty()) {
      const ssize_t sent = write(requests_.get(), unsent.data(), unsent.size());
      if (sent > 0) unsent.remove_prefix(sent);
      if (sent < 0 && errno == EPIPE) unsent = {};  // Its stdout will tell what became of it.
    }
    std::array<pollfd, 3> fds = {
        {{.fd = replies_.get(), .events = POLLIN},
         {.fd = stderr_.get(), .events = POLLIN},
         {.fd = unsent.empty() ? -1 : requests_.get(), .events = POLLOUT}}};
    poll(fds.data(), fds.size(), absl::ToInt64Milliseconds(StopToken::kPollInterval));
    if (fds[1].revents != 0) CollectStderr();
    if (fds[0].revents != 0) RETURN_IF_ERROR(Receive(received));

    const absl::Time now = absl::Now();
    if (now >= next_check) {
      RETURN_IF_ERROR(stop.Check());
      RETURN_IF_ERROR(CheckMemory(limits.memory_bytes));
      deadline.Excuse(SchedulerTimesOfTree(pid()).waited);
      next_check = now + StopToken::kPollInterval;
    }
    ASSIGN_OR_RETURN(const std::optional<std::string_view> body, Unframe(received));
    if (body) return *body;
    if (deadline.HasPassed(now)) {
      if (!received.empty()) return NotAReply(received);
      return ProblemError("it did not reply within " + absl::FormatDuration(deadline.allowed()));
    }
  }
}

absl::Status PluginProcess::Receive(std::string& received) {
  std::array<char, kPipeBytes> buffer;
  ASSIGN_OR_RETURN(const size_t count, ReadSome(replies_.get(), buffer));
  received.append(buffer.data(), count);
  if (count > 0) return absl::OkStatus();
  return ProblemError(absl::StrCat("it ", DescribeWaitStatus(process_->Kill(absl::Seconds(1))),
                                   " without a reply"));
}

absl::Status PluginProcess::CheckMemory(int64_t limit) {
  memory_checked_ = absl::Now();
  // The SDK's child for an input shares its parent's tables.
  if (ResidentBytesOfTree(pid()) <= limit || ProportionalBytesOfTree(pid()) <= limit)
    return absl::OkStatus();
  return ProblemError(absl::StrCat("it used more than ", limit / kMiB, " MiB of memory"));
}

void PluginProcess::CollectStderr() {
  std::array<char, kPipeBytes> buffer;
  const absl::StatusOr<size_t> count = ReadSome(stderr_.get(), buffer);
  if (!count.ok()) return;
  if (*count == 0) stderr_.Close();
  stderr_tail_.append(buffer.data(), *count);
  stderr_tail_.erase(0, stderr_tail_.size() - std::min(stderr_tail_.size(), kStderrKept));
}

}  // namespace assay
