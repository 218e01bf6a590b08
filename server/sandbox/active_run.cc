#include "server/sandbox/active_run.h"

#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <utility>
#include <vector>

namespace assay {

absl::StatusOr<ActiveRun> ActiveRun::Start(Box& box, const RunSpec& spec, int input,
                                           std::optional<int> output) {
  std::optional<OutputFile> file;
  if (!output) {
    ASSIGN_OR_RETURN(file, OutputFile::Open());
    output = file->write_end();
  }
  ASSIGN_OR_RETURN(Capture errors,
                   Capture::Open(RunResult::kKeptErrorBytes, RunResult::kKeptErrorBytes));
  RETURN_IF_ERROR(box.Start(spec, {.input = input,
                                   .output = *output,
                                   .errors = spec.merge_errors ? *output : errors.write_end()}));
  return ActiveRun(box, spec, std::move(file), std::move(errors));
}

absl::Status ActiveRun::Poll(std::span<ActiveRun* const> runs, absl::Duration timeout,
                             std::span<const int> also_read) {
  constexpr size_t kEventsEach = 2;
  std::vector<pollfd> events;
  for (const ActiveRun* run : runs) {
    for (const int fd : {run->box_->ended(), run->errors_.read_end()}) {
      events.push_back({.fd = run->result_ ? -1 : fd, .events = POLLIN});
    }
  }
  for (const int fd : also_read) events.push_back({.fd = fd, .events = POLLIN});
  const timespec limit = absl::ToTimespec(timeout);
  if (ppoll(events.data(), events.size(), &limit, nullptr) < 0 && errno != EINTR) {
    return SystemError(errno, "cannot wait for a program");
  }
  for (size_t i = 0; i < runs.size(); ++i) {
    if (!runs[i]->result_) RETURN_IF_ERROR(runs[i]->Update(events[i * kEventsEach].revents != 0));
  }
  return absl::OkStatus();
}

absl::Status ActiveRun::Update(bool ended) {
  const absl::Time now = absl::Now();
  const absl::Duration gap = now - std::exchange(last_update_, now);
  if (gap > 6 * StopToken::kPollInterval) stalled_ += gap;
  RETURN_IF_ERROR(errors_.Drain());
  const RunLimits& limits = spec_->limits;
  if (exceeded_ == Limit::kNone) {
    if (errors_.total_bytes() > limits.error_bytes()) exceeded_ = Limit::kErrors;
    if (output_ && output_->size() > limits.output_bytes) exceeded_ = Limit::kOutput;
    if (exceeded_ != Limit::kNone) box_->Kill();
  }
  if (!ended) return absl::OkStatus();
  ASSIGN_OR_RETURN(RunResult result, box_->Finish(*spec_));
  if (exceeded_ != Limit::kNone) result.exceeded = exceeded_;
  result.waited = std::max(result.waited, stalled_);
  if (output_) {
    ASSIGN_OR_RETURN(result.output, output_->Take(limits.output_bytes));
  }
  result.errors = errors_.Take();
  result_ = std::move(result);
  return absl::OkStatus();
}

}  // namespace assay
