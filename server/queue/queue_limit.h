#ifndef SERVER_QUEUE_QUEUE_LIMIT_H_
#define SERVER_QUEUE_QUEUE_LIMIT_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/queue/job_rows.h"

namespace assay {

// Bounds the queue without counting it for every job. What other processes add is noticed within a
// second. Thread-safe.
class QueueLimit {
 public:
  explicit QueueLimit(int64_t max_jobs) : max_jobs_(max_jobs) {}

  // Makes room for one more job, or refuses as RESOURCE_EXHAUSTED. The last tenth of the queue is
  // kept for callers who have few jobs in it.
  absl::Status Admit(Database& database, const Placement& placement);

  // Makes room for up to `count` rejudges, and returns for how many. They get only half the queue.
  absl::StatusOr<int64_t> AdmitRejudges(Database& database, int64_t count);

 private:
  // `bound` is the count at which the caller would refuse.
  absl::Status CountIfStale(Database& database, int64_t bound)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const int64_t max_jobs_;

  absl::Mutex mutex_;
  int64_t jobs_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Time counted_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace assay

#endif  // SERVER_QUEUE_QUEUE_LIMIT_H_
