#include "server/service/job_watchers.h"

#include <algorithm>

#include "absl/time/clock.h"

namespace assay {
namespace {

constexpr absl::Duration kReviewInterval = absl::Milliseconds(200);
constexpr absl::Duration kLongestOutage = absl::Minutes(1);
// In case a notification was lost, a quiet job is read again after this long, or later if so many
// are watched that it would take more than 50 reads a second.
constexpr absl::Duration kRereadAfter = absl::Seconds(2);
constexpr int kRereadsPerReview = 10;

}  // namespace

JobWatchers::JobWatchers(JobQueue& queue)
    : queue_(queue),
      subscription_(queue.changes(),
                    [this](int64_t topic) {
                      const absl::MutexLock lock(mutex_);
                      if (is_watching_ && topic != JobQueue::kArrivals) changes_.push_back(topic);
                    }),
      thread_([this] { Work(); }) {}

JobWatchers::~JobWatchers() {
  const absl::MutexLock lock(mutex_);
  ending_ = true;
}

void JobWatchers::Watch(JobKey key, StopToken stop, Listener listener) {
  const absl::MutexLock lock(mutex_);
  arrivals_.emplace_back(key, Watcher{.stop = std::move(stop), .listener = std::move(listener)});
  is_watching_ = true;
}

void JobWatchers::Work() {
  absl::Time next_review = absl::Now();
  bool is_reachable = true;
  while (true) {
    absl::Time deadline = jobs_.empty() ? absl::InfiniteFuture() : next_review;
    if (!due_.empty() && is_reachable) deadline = absl::InfinitePast();
    // The next outage gets its own minute, even if nobody sees this one end.
    if (jobs_.empty()) outage_start_ = absl::InfiniteFuture();
    if (!TakeNews(deadline)) return;
    if (absl::Now() >= next_review) {
      Review();
      next_review = absl::Now() + kReviewInterval;
      is_reachable = true;
    }
    if (due_.empty() || !is_reachable) continue;
    is_reachable = Update(due_.front());
    if (is_reachable) {
      due_.pop_front();
    } else {
      next_review = absl::Now() + kReviewInterval;
      Review();
    }
  }
}

bool JobWatchers::TakeNews(absl::Time deadline) {
  std::vector<std::pair<JobKey, Watcher>> arrivals;
  std::vector<int64_t> changes;
  {
    const absl::MutexLock lock(mutex_);
    is_watching_ = !jobs_.empty() || !arrivals_.empty();
    const auto has_news = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
      return ending_ || !arrivals_.empty() || !changes_.empty();
    };
    mutex_.AwaitWithDeadline(absl::Condition(&has_news), deadline);
    if (ending_) return false;
    arrivals.swap(arrivals_);
    changes.swap(changes_);
  }
  for (auto& [key, watcher] : arrivals) {
    WatchedJob& job = jobs_[key];
    job.newcomers.push_back(std::move(watcher));
    MakeDue(key, job);
  }
  for (const int64_t topic : changes) {
    const auto [first, end] = topic == ChangeNotifier::kEverything
                                  ? std::pair(jobs_.begin(), jobs_.end())
                                  : jobs_.equal_range(JobKey{topic});
    for (auto changed = first; changed != end; ++changed) {
      changed->second.has_changed = true;
      MakeDue(changed->first, changed->second);
    }
  }
  return true;
}

void JobWatchers::MakeDue(JobKey key, WatchedJob& job) {
  if (!std::exchange(job.is_due, true)) due_.push_back(key);
}

void JobWatchers::Review() {
  const auto end_if_stopped = [](Watcher& watcher) {
    const absl::Status stopped = watcher.stop.Check();
    if (!stopped.ok()) watcher.listener(stopped);
    return !stopped.ok();
  };
  const absl::Time stale =
      absl::Now() - std::max(kRereadAfter, kReviewInterval * std::ssize(jobs_) / kRereadsPerReview);
  int rereads = 0;
  for (auto entry = jobs_.begin(); entry != jobs_.end();) {
    auto& [key, job] = *entry;
    job.newcomers.remove_if(end_if_stopped);
    job.informed.remove_if(end_if_stopped);
    if (job.newcomers.empty() && job.informed.empty()) {
      entry = jobs_.erase(entry);
      continue;
    }
    if (!job.is_due && job.read < stale && rereads++ < kRereadsPerReview) {
      job.has_changed = true;
      MakeDue(key, job);
    }
    ++entry;
  }
}

bool JobWatchers::Update(JobKey key) {
  const auto found = jobs_.find(key);
  if (found == jobs_.end()) return true;
  WatchedJob& job = found->second;
  const absl::StatusOr<JobState> state = queue_.StateOf(key);
  job.read = absl::Now();
  outage_start_ = absl::IsUnavailable(state.status()) ? std::min(outage_start_, job.read)
                                                      : absl::InfiniteFuture();
  if (absl::IsUnavailable(state.status()) && job.read < outage_start_ + kLongestOutage)
    return false;
  const bool is_last = !state.ok() || state->has_ended;
  const auto tell = [&](Watcher& watcher) { return !watcher.listener(state) || is_last; };
  if (std::exchange(job.has_changed, false) || is_last) job.informed.remove_if(tell);
  job.newcomers.remove_if(tell);
  job.informed.splice(job.informed.end(), job.newcomers);
  job.is_due = false;
  if (job.informed.empty()) jobs_.erase(found);
  return true;
}

}  // namespace assay
