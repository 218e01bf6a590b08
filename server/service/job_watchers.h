#ifndef SERVER_SERVICE_JOB_WATCHERS_H_
#define SERVER_SERVICE_JOB_WATCHERS_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <thread>
#include <utility>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/os/stop_token.h"
#include "server/queue/job_queue.h"

namespace assay {

// Tells those who wait for jobs of each change. One thread serves them all, and reads a changed job
// once however many wait for it. Thread-safe.
class JobWatchers {
 public:
  // Gets the job's state at first and after changes, some of which may be skipped. It returns
  // whether it wants more. A job that has ended, or an error, is the last that it gets. It runs on
  // the one thread, and so must not block.
  using Listener = std::function<bool(const absl::StatusOr<JobState>&)>;

  explicit JobWatchers(JobQueue& queue);
  JobWatchers(const JobWatchers&) = delete;
  JobWatchers& operator=(const JobWatchers&) = delete;
  ~JobWatchers();

  // Once `stop` asks for it, the listener gets CANCELLED. It waits out an outage of up to a minute.
  void Watch(JobKey key, StopToken stop, Listener listener);

 private:
  struct Watcher {
    StopToken stop;
    Listener listener;
  };
  struct WatchedJob {
    // Those that have had no state yet, and the others.
    std::list<Watcher> newcomers;
    std::list<Watcher> informed;
    bool has_changed = false;
    bool is_due = false;
    absl::Time read = absl::InfinitePast();
  };

  void Work();
  // Takes what other threads have left in `arrivals_` and `changes_`. Returns false at the end.
  bool TakeNews(absl::Time deadline);
  void MakeDue(JobKey key, WatchedJob& job);
  // Ends the watchers that were stopped, and looks at jobs whose changes may have been missed.
  void Review();
  // Returns false if the database is out of reach.
  bool Update(JobKey key);

  JobQueue& queue_;
  absl::Mutex mutex_;
  std::vector<std::pair<JobKey, Watcher>> arrivals_ ABSL_GUARDED_BY(mutex_);
  std::vector<int64_t> changes_ ABSL_GUARDED_BY(mutex_);
  // Whether anybody watches. If not, changes need not wake the thread.
  bool is_watching_ ABSL_GUARDED_BY(mutex_) = false;
  bool ending_ ABSL_GUARDED_BY(mutex_) = false;

  // These belong to the thread.
  std::map<JobKey, WatchedJob> jobs_;
  std::deque<JobKey> due_;
  absl::Time outage_start_ = absl::InfiniteFuture();

  ChangeNotifier::Subscription subscription_;
  std::jthread thread_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_JOB_WATCHERS_H_
