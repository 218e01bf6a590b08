#ifndef SERVER_SERVICE_JOB_RUNNER_H_
#define SERVER_SERVICE_JOB_RUNNER_H_

#include <memory>
#include <set>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "assay/v1/submission.pb.h"
#include "server/languages/toolchains.h"
#include "server/log/log.h"
#include "server/os/periodic.h"
#include "server/problems/catalog.h"
#include "server/store/jobs.h"
namespace assay {

// The threads that take programs from the queue and judge them. When it is destroyed, what they
// were judging goes back into the queue.
class JobRunner {
 public:
  JobRunner(Jobs& jobs, Catalog& catalog, Toolchains& toolchains, Log& log);
  JobRunner(const JobRunner&) = delete;
  JobRunner& operator=(const JobRunner&) = delete;
  ~JobRunner();

 private:
  struct Active;

  void Work();
  void Run(const std::shared_ptr<Active>& active);
  absl::StatusOr<v1::Submission> Judge(const v1::Submission& queued, Active& active);
  // Logs the trouble, and waits unless the runner is ending.
  void BackOff(std::string_view submission, const absl::Status& trouble, absl::Duration pause);
  // Stores progress and notices cancellations, apart from judging, which thus waits for no disk.
  void Tick();

  Jobs& jobs_;
  Catalog& catalog_;
  Toolchains& toolchains_;
  Log& log_;
  absl::Notification ending_;
  absl::Mutex mutex_;
  std::set<std::shared_ptr<Active>> active_;
  Periodic ticker_;

  std::vector<std::jthread> threads_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_JOB_RUNNER_H_
