#ifndef SERVER_WORKER_WORKER_H_
#define SERVER_WORKER_WORKER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "absl/time/time.h"
#include "server/os/periodic.h"
#include "server/os/thread_pool.h"
#include "server/worker/job_attempt.h"
#include "server/worker/retry_policy.h"

namespace assay {

// Claims jobs and does them. When it is destroyed, unfinished ones go back into the queue.
//
// It holds one job more than there are slots. Among submissions that one runs too, and uses a slot
// while another's output is being checked. But a run or a hack never shares a slot: a series of
// slow ones would make a submission wait at each of its tests. Stress and verify jobs run beside
// all these, in the background, and take their turns at the slots run by run.
class Worker {
 public:
  Worker(const WorkerParts& parts, std::vector<std::string> languages,
         absl::Duration progress_interval);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  void StopClaiming();

  // Returns whether every job has ended in time.
  bool AwaitIdle(absl::Time deadline);

 private:
  // What a job that this worker holds takes up.
  enum class Share { kOneSlot, kAllSlots, kBackground, kStoring };

  void ClaimJobs();
  void Run(const std::shared_ptr<JobAttempt>& attempt);
  // Waits for room and for a job. Null once claiming has stopped.
  std::shared_ptr<JobAttempt> ClaimNext() ABSL_LOCKS_EXCLUDED(mutex_);
  // An error once the language has failed its self-test, if other hosts may have it.
  absl::Status CheckTakes(const std::string& language) const;
  std::vector<std::string> Lanes() const;
  // Returns which jobs there is room for, or nothing once claiming has stopped.
  std::optional<JobFilter> AwaitRoom() ABSL_LOCKS_EXCLUDED(mutex_);
  void AwaitArrival(absl::Duration patience) ABSL_LOCKS_EXCLUDED(mutex_);
  std::shared_ptr<JobAttempt> Begin(const Job& job) ABSL_LOCKS_EXCLUDED(mutex_);
  // Waits until the job may use the slots, and notes that it does.
  absl::Status AwaitTurn(const Job& job, const StopToken& stop) ABSL_LOCKS_EXCLUDED(mutex_);
  void End(const std::shared_ptr<JobAttempt>& attempt, const absl::StatusOr<JobReply>& result);
  int Count(Share share) const ABSL_SHARED_LOCKS_REQUIRED(mutex_);
  // Stores progress and renews claims, apart from judging, which thus waits for no disk.
  void CheckIn();

  const WorkerParts parts_;
  const std::vector<std::string> languages_;
  const int max_background_jobs_;
  SlotShares shares_;
  absl::Notification ending_;
  absl::Mutex mutex_;
  bool is_claiming_ ABSL_GUARDED_BY(mutex_) = true;
  // Whether there may be a job that the last claim did not see.
  bool has_arrival_ ABSL_GUARDED_BY(mutex_) = false;
  std::map<std::shared_ptr<JobAttempt>, Share> held_ ABSL_GUARDED_BY(mutex_);
  // Those of them that use the slots, without the background jobs.
  std::set<const Job*> running_ ABSL_GUARDED_BY(mutex_);
  RetryPause retry_pause_ ABSL_GUARDED_BY(mutex_);
  // No job is claimed before this time.
  absl::Time paused_until_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  // The newest of the jobs that it has put back itself, which thus have not killed it.
  std::set<int64_t> put_back_ ABSL_GUARDED_BY(mutex_);
  ChangeNotifier::Subscription arrivals_;
  Periodic reporter_;
  ThreadPool threads_;
  // One thread looks for work, so that an arrival costs one query for each process.
  std::jthread claimer_;
};

}  // namespace assay

#endif  // SERVER_WORKER_WORKER_H_
