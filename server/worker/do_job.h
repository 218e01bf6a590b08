#ifndef SERVER_WORKER_DO_JOB_H_
#define SERVER_WORKER_DO_JOB_H_

#include "absl/functional/function_ref.h"
#include "server/languages/toolchains.h"
#include "server/os/pool.h"
#include "server/os/spare_slots.h"
#include "server/queue/job.h"
#include "server/task/task.h"

namespace assay {

// How a worker's jobs share its slots.
struct SlotShares {
  explicit SlotShares(int slots) : stress_permits(slots), spare(slots) {}

  // See InputRunner.
  Permits stress_permits;
  SpareSlots spare;
};

// Takes a function that edits the job's progress so far, from any thread.
using ProgressEditor = absl::FunctionRef<void(absl::FunctionRef<void(JobReply&)>)>;

// Does what the request says, and returns the result.
absl::StatusOr<JobReply> DoJob(const Task& task, const JobRequest& request, const HostTools& host,
                               SlotShares& shares, ProgressEditor edit_progress,
                               const StopToken& stop);

}  // namespace assay

#endif  // SERVER_WORKER_DO_JOB_H_
