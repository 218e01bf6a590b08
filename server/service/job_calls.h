#ifndef SERVER_SERVICE_JOB_CALLS_H_
#define SERVER_SERVICE_JOB_CALLS_H_

#include <functional>
#include <string>

#include "server/catalog/revisions.h"
#include "server/languages/definition.h"
#include "server/os/thread_pool.h"
#include "server/queue/job_queue.h"
#include "server/service/job_watchers.h"

namespace assay {

// Where a job of a caller's priority goes.
absl::StatusOr<Priority> QueuePriority(v1::Priority priority);

// The language that a worker must have for a job in this one.
std::string LaneOf(const std::string& language);

// Brings jobs into the queue for calls, and their results back. Thread-safe.
class JobCalls {
 public:
  struct Request {
    // Without the problem and its revision.
    JobRequest work;
    std::string owner;
    Priority priority = Priority::kLive;
    // It must stay valid until `done`.
    StopToken stop;
    // Optional. As a JobWatchers::Listener, it must not block.
    std::function<void(const JobReply&)> progress;
    // Called once, on one of `threads`.
    std::function<void(absl::StatusOr<JobReply>)> done;
  };

  // `judges_alone` is that of ServiceParts.
  JobCalls(JobQueue& queue, Revisions& revisions, const LanguageDefinitions& languages,
           JobWatchers& watchers, ThreadPool& threads, bool judges_alone)
      : queue_(queue),
        revisions_(revisions),
        languages_(languages),
        watchers_(watchers),
        threads_(threads),
        judges_alone_(judges_alone) {}

  // Makes sure that whoever claims a job for this task finds its revision.
  absl::Status Pin(const Task& task, const StopToken& stop);

  // Returns once the job is queued. After an error, `done` is not called.
  absl::Status Start(const Task& task, Request request);

 private:
  JobQueue& queue_;
  Revisions& revisions_;
  const LanguageDefinitions& languages_;
  JobWatchers& watchers_;
  ThreadPool& threads_;
  const bool judges_alone_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_JOB_CALLS_H_
