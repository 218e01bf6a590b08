#include "server/service/job_runner.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"

namespace assay {
namespace {

// A job that has failed this often runs alone, so that it cannot take others along again.
constexpr int64_t kSuspiciousFailures = 2;

bool IsLong(const Job& job) { return job.priority == Priority::kStress; }
bool IsSuspect(const Job& job) { return !IsLong(job) && job.failures >= kSuspiciousFailures; }

std::vector<std::string> WithLaneForAnyJudge(std::vector<std::string> languages) {
  languages.emplace_back();
  return languages;
}

}  // namespace

JobRunner::JobRunner(const Assignment::Parts& parts, std::vector<std::string> languages)
    : parts_(parts),
      lanes_(WithLaneForAnyJudge(std::move(languages))),
      room_(parts.toolchains.slots() + 1),
      ticker_(absl::Milliseconds(parts.store.is_shared() ? 250 : 100), [this] { Tick(); }) {
  // And one for a long job, which takes no room.
  for (int i = 0; i <= room_; ++i) threads_.emplace_back([this] { Work(); });
}

JobRunner::~JobRunner() {
  ending_.Notify();
  StopClaiming();
}

void JobRunner::StopClaiming() {
  {
    const absl::MutexLock lock(mutex_);
    is_claiming_ = false;
  }
  parts_.jobs.bell().RingHere(Bell::kArrivals);
}

bool JobRunner::AwaitIdle(absl::Time deadline) {
  const absl::MutexLock lock(mutex_);
  const auto is_idle = [this] { return active_.empty(); };
  return mutex_.AwaitWithDeadline(absl::Condition(&is_idle), deadline);
}

void JobRunner::Work() {
  while (const std::shared_ptr<Assignment> assignment = ClaimNext()) {
    assignment->Run();
    const absl::MutexLock lock(mutex_);
    active_.erase(assignment);
    if (IsLong(assignment->job())) parts_.jobs.bell().RingHere(Bell::kArrivals);
  }
}

std::shared_ptr<Assignment> JobRunner::ClaimNext() {
  const absl::MutexLock claim_lock(claim_mutex_);
  while (true) {
    const uint64_t rings = parts_.jobs.bell().count(Bell::kArrivals);
    const std::optional<Priority> lowest = AwaitRoom();
    if (!lowest) return nullptr;
    const absl::StatusOr<std::optional<Job>> claimed = parts_.jobs.Claim(lanes_, *lowest);
    if (!claimed.ok()) {
      LogDelay(parts_.log, "", claimed.status());
      ending_.WaitForNotificationWithTimeout(absl::Seconds(1));
    } else if (!*claimed) {
      parts_.jobs.bell().AwaitAfter(Bell::kArrivals, rings, parts_.jobs.patience());
    } else {
      auto assignment = std::make_shared<Assignment>(parts_, **claimed, ending_);
      const absl::MutexLock lock(mutex_);
      active_.insert(assignment);
      const auto may_start = [&] { return !IsSuspect(**claimed) || room_ - FreeRoom() == 1; };
      mutex_.Await(absl::Condition(&may_start));
      return assignment;
    }
  }
}

std::optional<Priority> JobRunner::AwaitRoom() {
  const absl::MutexLock lock(mutex_);
  const auto has_room = [this] {
    return !is_claiming_ || (FreeRoom() > 0 && Count(IsSuspect) == 0);
  };
  mutex_.Await(absl::Condition(&has_room));
  if (!is_claiming_) return std::nullopt;
  return Count(IsLong) == 0 ? Priority::kStress : Priority::kRejudge;
}

int64_t JobRunner::Count(bool (*is_counted)(const Job&)) const {
  return std::ranges::count_if(active_, is_counted, &Assignment::job);
}

int64_t JobRunner::FreeRoom() const { return room_ - std::ssize(active_) + Count(IsLong); }

void JobRunner::Tick() {
  std::set<std::shared_ptr<Assignment>> all;
  {
    const absl::MutexLock lock(mutex_);
    all = active_;
  }
  for (const std::shared_ptr<Assignment>& assignment : all) assignment->CheckIn();
}

}  // namespace assay
