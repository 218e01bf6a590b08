#ifndef SERVER_WORKER_JOB_ATTEMPT_H_
#define SERVER_WORKER_JOB_ATTEMPT_H_

#include <atomic>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "server/catalog/revisions.h"
#include "server/languages/toolchains.h"
#include "server/log/log.h"
#include "server/metrics/metrics.h"
#include "server/queue/job_queue.h"
#include "server/worker/do_job.h"

namespace assay {

// What a worker uses. All must outlive it.
struct WorkerParts {
  JobQueue& queue;
  Catalog& catalog;
  Revisions& revisions;
  HostTools host;
  Metrics& metrics;
  Log& log;
  // Whether no other machine can take a job that this one cannot do.
  bool is_only_host = true;
};

// One claim on a job, from reading its request to storing its result.
class JobAttempt {
 public:
  // Once `ending` is notified, the work stops.
  JobAttempt(const WorkerParts& parts, const Job& job, const absl::Notification& ending)
      : parts_(parts), job_(job), ending_(ending) {}

  const Job& job() const { return job_; }

  // Whether the process is ending or the claim is lost, so that an error says nothing.
  bool was_stopped() const { return stop_.requested(); }

  // Loads the task, calls `await_turn`, and does the work.
  absl::StatusOr<JobReply> Run(absl::FunctionRef<absl::Status(const StopToken&)> await_turn,
                               SlotShares& shares);

  // One of these two ends the attempt. Both try until the database takes it, or the process ends.
  void Finish(const absl::StatusOr<JobReply>& result);
  // With an error, it counts as a failure.
  void PutBack(const absl::Status& error);

  // For another thread to call often: stores the progress, renews the claim, and stops the work if
  // the claim has been lost.
  void CheckIn();

  void LogDelay(const absl::Status& cause) const;

 private:
  absl::StatusOr<TaskPtr> FindTask(const JobRequest& request);
  template <typename Write>
  auto Persist(Write write) const -> decltype(write());
  void LogEnding(const absl::StatusOr<JobReply>& result) const;

  const WorkerParts parts_;
  const Job job_;
  const absl::Notification& ending_;
  const std::string submission_name_ =
      job_.is_submission() ? SubmissionName(job_.submission_id) : "";
  std::atomic<bool> is_lost_ = false;
  const StopToken stop_{[this] { return ending_.HasBeenNotified() || is_lost_; }};
  absl::Mutex mutex_;
  JobReply progress_ ABSL_GUARDED_BY(mutex_);
  bool has_news_ ABSL_GUARDED_BY(mutex_) = false;
  absl::Time next_report_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace assay

#endif  // SERVER_WORKER_JOB_ATTEMPT_H_
