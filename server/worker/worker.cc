#include "server/worker/worker.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"

namespace assay {
namespace {

// A job that has failed this often may be what kills workers. It runs alone, so that it cannot take
// other jobs along again.
constexpr int64_t kSuspiciousFailures = 2;
constexpr size_t kRememberedPutBacks = 10'000;

bool IsBackground(const Job& job) { return job.priority == Priority::kStress; }

bool JudgesTests(const Job* job) { return job->is_submission(); }

}  // namespace

Worker::Worker(const WorkerParts& parts, std::vector<std::string> languages,
               absl::Duration progress_interval)
    : parts_(parts),
      languages_(std::move(languages)),
      // With several hosts, the next is left to another. On the only one, it could wait for an
      // hour.
      max_background_jobs_(parts.is_only_host ? 32 : 1),
      shares_(parts.host.runner.slots()),
      arrivals_(parts.queue.changes(),
                [this](int64_t topic) {
                  if (topic != JobQueue::kArrivals && topic != ChangeNotifier::kEverything) return;
                  const absl::MutexLock lock(mutex_);
                  has_arrival_ = true;
                }),
      reporter_(progress_interval, [this] { CheckIn(); }),
      threads_(parts.host.runner.slots() + 1 + max_background_jobs_),
      claimer_([this] { ClaimJobs(); }) {}

Worker::~Worker() {
  StopClaiming();
  ending_.Notify();
}

void Worker::StopClaiming() {
  const absl::MutexLock lock(mutex_);
  is_claiming_ = false;
}

bool Worker::AwaitIdle(absl::Time deadline) {
  const absl::MutexLock lock(mutex_);
  const auto is_idle = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return held_.empty(); };
  return mutex_.AwaitWithDeadline(absl::Condition(&is_idle), deadline);
}

void Worker::ClaimJobs() {
  while (const std::shared_ptr<JobAttempt> attempt = ClaimNext()) {
    threads_.Post([this, attempt] { Run(attempt); });
  }
}

void Worker::Run(const std::shared_ptr<JobAttempt>& attempt) {
  const auto await_turn = [&](const StopToken& stop) { return AwaitTurn(attempt->job(), stop); };
  End(attempt, attempt->Run(await_turn, shares_));
  const absl::MutexLock lock(mutex_);
  held_.erase(attempt);
}

std::shared_ptr<JobAttempt> Worker::ClaimNext() {
  while (const std::optional<JobFilter> filter = AwaitRoom()) {
    const absl::StatusOr<std::optional<Job>> claimed = parts_.queue.Claim(Lanes(), *filter);
    if (!claimed.ok()) {
      parts_.log.Write(Log::Level::kWarning, "judging_delayed",
                       {{.key = "error", .value = claimed.status().message()}});
      ending_.WaitForNotificationWithTimeout(absl::Seconds(1));
    } else if (*claimed) {
      return Begin(**claimed);
    } else {
      // Nothing announces the end of a pause, and a notification can be lost.
      AwaitArrival(absl::Milliseconds(filter->takes_failed ? 2000 : 250));
    }
  }
  return nullptr;
}

absl::Status Worker::CheckTakes(const std::string& language) const {
  // On the only host, what does not work here works nowhere, and its job should fail with the
  // reason.
  const Language* const known =
      parts_.is_only_host ? nullptr : parts_.host.toolchains.Peek(language);
  return known == nullptr ? absl::OkStatus() : InContext("language " + language, known->failure());
}

std::vector<std::string> Worker::Lanes() const {
  std::vector<std::string> lanes = {""};  // For jobs that any worker can do.
  for (const std::string& language : languages_) {
    if (CheckTakes(language).ok()) lanes.push_back(language);
  }
  return lanes;
}

std::optional<JobFilter> Worker::AwaitRoom() {
  JobFilter filter;
  RetryPause pause;
  {
    const absl::MutexLock lock(mutex_);
    const auto has_room = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
      return !is_claiming_ ||
             (Count(Share::kOneSlot) + Count(Share::kStoring) <= parts_.host.runner.slots() &&
              Count(Share::kAllSlots) == 0);
    };
    const auto has_stopped = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return !is_claiming_; };
    mutex_.Await(absl::Condition(&has_room));
    if (mutex_.AwaitWithDeadline(absl::Condition(&has_stopped), paused_until_)) return std::nullopt;
    has_arrival_ = false;
    if (Count(Share::kBackground) >= max_background_jobs_) filter.lowest = Priority::kRejudge;
    pause = retry_pause_;
  }
  const absl::Time now = absl::Now();
  filter.takes_failed =
      pause.IsOver(now) || pause.Allows(now, parts_.queue.AreOthersBusy().value_or(true));
  return filter;
}

void Worker::AwaitArrival(absl::Duration patience) {
  const absl::MutexLock lock(mutex_);
  const auto has_news = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return has_arrival_ || !is_claiming_;
  };
  mutex_.AwaitWithTimeout(absl::Condition(&has_news), patience);
}

std::shared_ptr<JobAttempt> Worker::Begin(const Job& job) {
  auto attempt = std::make_shared<JobAttempt>(parts_, job, ending_);
  const absl::MutexLock lock(mutex_);
  Share share = IsBackground(job) ? Share::kBackground : Share::kOneSlot;
  if (share == Share::kOneSlot && job.failures >= kSuspiciousFailures &&
      !put_back_.contains(job.id)) {
    share = Share::kAllSlots;
  }
  held_[attempt] = share;
  const auto may_start = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return share != Share::kAllSlots || Count(Share::kOneSlot) == 0;
  };
  mutex_.Await(absl::Condition(&may_start));
  return attempt;
}

absl::Status Worker::AwaitTurn(const Job& job, const StopToken& stop) {
  if (IsBackground(job)) return absl::OkStatus();
  const absl::MutexLock lock(mutex_);
  const auto may_run = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return std::ssize(running_) < parts_.host.runner.slots() ||
           (JudgesTests(&job) && std::ranges::all_of(running_, JudgesTests));
  };
  while (!mutex_.AwaitWithTimeout(absl::Condition(&may_run), 10 * StopToken::kPollInterval)) {
    RETURN_IF_ERROR(stop.Check());
  }
  running_.insert(&job);
  return absl::OkStatus();
}

void Worker::End(const std::shared_ptr<JobAttempt>& attempt,
                 const absl::StatusOr<JobReply>& result) {
  const Job& job = attempt->job();
  const bool was_stopped = !result.ok() && attempt->was_stopped();
  // A job that has found its language broken here goes back without losing an attempt.
  const absl::Status taken = result.ok() ? absl::OkStatus() : CheckTakes(job.language);
  if (!taken.ok()) {
    parts_.log.Write(Log::Level::kWarning, "language_failed",
                     {{.key = "error", .value = taken.message()}});
  }
  std::optional<AfterError> next;
  if (!result.ok() && !was_stopped && taken.ok())
    next = DecideAfterError(result.status(), job, parts_.is_only_host);
  {
    const absl::MutexLock lock(mutex_);
    running_.erase(&job);
    has_arrival_ |= std::exchange(held_[attempt], Share::kStoring) == Share::kBackground;
    if (next == AfterError::kWaitForRoom) paused_until_ = absl::Now() + absl::Seconds(1);
    if (next == AfterError::kRetry) {
      retry_pause_.Begin(job.failures, absl::Now());
      put_back_.insert(job.id);
      if (put_back_.size() > kRememberedPutBacks) put_back_.erase(put_back_.begin());
    }
  }
  if (result.ok() || next == AfterError::kFail) return attempt->Finish(result);
  if (next) attempt->LogDelay(result.status());
  attempt->PutBack(next == AfterError::kRetry ? result.status() : absl::OkStatus());
}

int Worker::Count(Share share) const {
  return static_cast<int>(
      std::ranges::count_if(held_, [&](const auto& job) { return job.second == share; }));
}

void Worker::CheckIn() {
  std::map<std::shared_ptr<JobAttempt>, Share> held;
  {
    const absl::MutexLock lock(mutex_);
    held = held_;
  }
  for (const auto& [attempt, share] : held) attempt->CheckIn();
}

}  // namespace assay
