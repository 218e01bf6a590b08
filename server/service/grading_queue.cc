#include "server/service/grading_queue.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/service/limits.h"

namespace assay {
namespace {

// A group ends at either of these, but always has one call.
constexpr size_t kGroupItems = 256;
constexpr int64_t kGroupBytes = 4 * kMiB;

}  // namespace

GradingQueue::GradingQueue(const Options& options, GradeFunction grade)
    : options_(options), grade_(std::move(grade)) {}

GradingQueue::~GradingQueue() {
  const absl::MutexLock lock(mutex_);
  ending_ = true;
  has_work_.SignalAll();
}

absl::Status GradingQueue::Push(Call call) {
  if (call.requests.size() > kMaxBatchItems) {
    return absl::InvalidArgumentError(absl::StrCat("the batch has ", call.requests.size(),
                                                   " requests; the limit is ", kMaxBatchItems));
  }
  int64_t bytes = 0;
  for (const GradingRequest& request : call.requests) {
    bytes += static_cast<int64_t>(request.message->ByteSizeLong());
  }
  const std::string problem = call.requests.empty() ? "" : call.requests.front().message->problem();

  const absl::MutexLock lock(mutex_);
  if (waiting_calls_ >= options_.max_waiting_calls || waiting_bytes_ + bytes > kMaxQueuedBytes) {
    return LimitError(absl::StrCat("the queue is full, with ", waiting_calls_, " calls of ",
                                   waiting_bytes_ / kMiB, " MiB; try again later"));
  }
  ++waiting_calls_;
  waiting_bytes_ += bytes;
  Lane& lane = lanes_[problem];
  lane.waiting.push_back({.call = std::move(call), .bytes = bytes, .ticket = next_ticket_++});
  if (std::ssize(threads_) < options_.threads) threads_.emplace_back([this] { Work(); });
  if (lane.waiting.size() == 1 && lane.working < options_.threads_per_lane) has_work_.Signal();
  return absl::OkStatus();
}

int GradingQueue::waiting_calls() {
  const absl::MutexLock lock(mutex_);
  return waiting_calls_;
}

void GradingQueue::Work() {
  const absl::MutexLock lock(mutex_);
  while (true) {
    const auto lane = NextLane();
    if (lane == lanes_.end()) {
      if (ending_) return;
      has_work_.Wait(&mutex_);
      continue;
    }
    ++lane->second.working;
    std::vector<Call> group = TakeGroup(lane->second);
    if (NextLane() != lanes_.end()) has_work_.Signal();
    mutex_.unlock();
    GradeGroup(std::move(group));
    mutex_.lock();
    if (--lane->second.working == 0 && lane->second.waiting.empty()) lanes_.erase(lane);
  }
}

GradingQueue::Lanes::iterator GradingQueue::NextLane() {
  auto next = lanes_.end();
  for (auto lane = lanes_.begin(); lane != lanes_.end(); ++lane) {
    const auto& [waiting, working] = lane->second;
    if (waiting.empty() || working >= options_.threads_per_lane) continue;
    if (next == lanes_.end() || waiting.front().ticket < next->second.waiting.front().ticket) {
      next = lane;
    }
  }
  return next;
}

std::vector<GradingQueue::Call> GradingQueue::TakeGroup(Lane& lane) {
  std::vector<Call> group;
  size_t items = 0;
  int64_t bytes = 0;
  for (; !lane.waiting.empty(); lane.waiting.pop_front()) {
    Waiting& next = lane.waiting.front();
    items += next.call.requests.size();
    bytes += next.bytes;
    if (!group.empty() && (items > kGroupItems || bytes > kGroupBytes)) break;
    --waiting_calls_;
    waiting_bytes_ -= next.bytes;
    group.push_back(std::move(next.call));
  }
  return group;
}

void GradingQueue::GradeGroup(std::vector<Call> group) const {
  std::vector<Call> wanted;
  Requests requests;
  for (Call& call : group) {
    if (const absl::Status stopped = call.stop.Check(); !stopped.ok()) {
      Results<v1::Submission> results(call.requests.size(), stopped);
      call.done(results);
    } else {
      requests.insert(requests.end(), call.requests.begin(), call.requests.end());
      wanted.push_back(std::move(call));
    }
  }
  if (wanted.empty()) return;

  const StopToken all_stopped([&wanted] {
    return std::ranges::all_of(wanted, [](const Call& call) { return call.stop.requested(); });
  });
  Results<v1::Submission> results = grade_(requests, all_stopped);
  std::span<absl::StatusOr<v1::Submission>> rest = results;
  for (const Call& call : wanted) {
    call.done(rest.first(call.requests.size()));
    rest = rest.subspan(call.requests.size());
  }
}

}  // namespace assay
