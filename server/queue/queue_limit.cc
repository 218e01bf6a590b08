#include "server/queue/queue_limit.h"

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/status/status.h"

namespace assay {

constexpr int64_t kFewJobs = 10;

absl::Status QueueLimit::CountIfStale(Database& database, int64_t bound) {
  // Counting a long queue is slow, so a flood of refusals shares one count.
  const absl::Duration max_age = jobs_ < bound ? absl::Seconds(1) : absl::Microseconds(jobs_);
  if (absl::Now() - counted_ <= max_age) return absl::OkStatus();
  ASSIGN_OR_RETURN(jobs_, database.SelectInt("SELECT count(*) FROM jobs"));
  counted_ = absl::Now();
  return absl::OkStatus();
}

absl::StatusOr<int64_t> QueueLimit::AdmitRejudges(Database& database, int64_t count) {
  const absl::MutexLock lock(mutex_);
  const int64_t half = (max_jobs_ + 1) / 2;
  RETURN_IF_ERROR(CountIfStale(database, half));
  const int64_t admitted = std::clamp<int64_t>(half - jobs_, 0, count);
  jobs_ += admitted;
  return admitted;
}

absl::Status QueueLimit::Admit(Database& database, const Placement& placement) {
  const absl::MutexLock lock(mutex_);
  const int64_t nearly_full = max_jobs_ - (max_jobs_ / 10);
  RETURN_IF_ERROR(CountIfStale(database, nearly_full));
  if (jobs_ >= max_jobs_) {
    return LimitError(
        absl::StrCat("the queue is full, with ", jobs_, " programs; try again later"));
  }
  if (jobs_ >= nearly_full) {
    ASSIGN_OR_RETURN(
        const int64_t own,
        database.SelectInt("SELECT count(*) FROM (SELECT 1 FROM jobs WHERE priority = $1 AND "
                           "caller = $2 LIMIT $3) own",
                           {static_cast<int64_t>(placement.priority), placement.owner, kFewJobs}));
    if (own == kFewJobs) {
      return LimitError(
          "the queue is nearly full, and the rest is kept for other callers; try again later");
    }
  }
  ++jobs_;
  return absl::OkStatus();
}

}  // namespace assay
