#ifndef SERVER_SERVICE_JOB_RUNNER_H_
#define SERVER_SERVICE_JOB_RUNNER_H_

#include <cstdint>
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
#include "server/service/assignment.h"
#include "server/store/jobs.h"

namespace assay {

// The threads that take jobs from the queue and do them. When it is destroyed, what they were doing
// goes back into the queue.
class JobRunner {
 public:
  JobRunner(const Assignment::Parts& parts, std::vector<std::string> languages);
  JobRunner(const JobRunner&) = delete;
  JobRunner& operator=(const JobRunner&) = delete;
  ~JobRunner();

  void StopClaiming();
  // Returns whether every job has ended in time.
  bool AwaitIdle(absl::Time deadline);

 private:
  void Work();
  // Waits for room and for a job. Null once claiming has stopped.
  std::shared_ptr<Assignment> ClaimNext();
  // Returns the lowest priority that there is room for, or nothing once claiming has stopped.
  std::optional<Priority> AwaitRoom();
  int64_t Count(bool (*is_counted)(const Job&)) const;  // These two need `mutex_`.
  int64_t FreeRoom() const;
  // Stores progress and renews claims, apart from judging, which thus waits for no disk.
  void Tick();

  const Assignment::Parts parts_;
  const std::vector<std::string> lanes_;
  // One more than there are slots, which keeps them busy while a result is being stored.
  const int room_;
  absl::Notification ending_;

  // One thread at a time looks for work, so that an arrival costs a query for each process.
  absl::Mutex claim_mutex_;
  absl::Mutex mutex_;
  bool is_claiming_ = true;
  std::set<std::shared_ptr<Assignment>> active_;

  Periodic ticker_;
  std::vector<std::jthread> threads_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_JOB_RUNNER_H_
