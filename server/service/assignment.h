#ifndef SERVER_SERVICE_ASSIGNMENT_H_
#define SERVER_SERVICE_ASSIGNMENT_H_

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "server/log/log.h"
#include "server/metrics/metrics.h"
#include "server/service/errands.h"
#include "server/service/revisions.h"
#include "server/store/jobs.h"

namespace assay {

// One claim, from reading the job to storing its result.
class Assignment {
 public:
  struct Parts {
    Store& store;
    Jobs& jobs;
    Revisions& revisions;
    Errands& errands;
    Toolchains& toolchains;
    Metrics& metrics;
    Log& log;
  };

  // Once `ending` is notified, the job is put back.
  Assignment(const Parts& parts, const Job& job, const absl::Notification& ending)
      : parts_(parts), job_(job), ending_(ending) {}

  const Job& job() const { return job_; }

  void Run();

  // For another thread to call often: stores the progress, renews the claim, and stops the work if
  // the claim has been lost.
  void CheckIn();

 private:
  using Write = absl::FunctionRef<absl::StatusOr<bool>()>;

  void RunSubmission();
  absl::StatusOr<v1::Submission> Judge(Problem& problem, const v1::Submission& queued);
  void RunErrand();
  absl::StatusOr<ErrandReply> DoErrand();
  absl::StatusOr<std::shared_ptr<Problem>> FindProblem(const std::string& id,
                                                       const std::string& revision);
  // Tries until the database takes it, or the process ends. Returns whether the claim still stood.
  bool Persist(Write write) const;
  void PutBack(const absl::Status& trouble) const;

  const Parts parts_;
  const Job job_;
  const absl::Notification& ending_;
  const std::string name_ = job_.submission_id == 0 ? "" : SubmissionName(job_.submission_id);
  std::atomic<bool> is_lost_ = false;
  const StopToken stop_{[this] { return ending_.HasBeenNotified() || is_lost_; }};

  absl::Mutex mutex_;
  v1::Submission submission_so_far_;
  ErrandReply reply_so_far_;
  bool has_news_ = false;
};

void LogDelay(Log& log, std::string_view submission, const absl::Status& trouble);

}  // namespace assay

#endif  // SERVER_SERVICE_ASSIGNMENT_H_
