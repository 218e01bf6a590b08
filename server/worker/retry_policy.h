#ifndef SERVER_WORKER_RETRY_POLICY_H_
#define SERVER_WORKER_RETRY_POLICY_H_

#include <cstdint>

#include "absl/time/time.h"
#include "server/queue/job.h"
#include "server/status/status.h"

namespace assay {

enum class AfterError {
  // The error is the job's result.
  kFail,
  // The job goes back into the queue, as a failed attempt.
  kRetry,
  // The job goes back and loses nothing, since any other would have met the same.
  kWaitForRoom,
};

// What becomes of a job whose attempt has ended in `error`.
AfterError DecideAfterError(const absl::Status& error, const Job& job, bool is_only_host);

// Keeps a worker that has just failed a job from claiming failed jobs again, so that other workers
// get them first. It holds up no other job. Not thread-safe.
class RetryPause {
 public:
  // How long a worker leaves such jobs to others that are busy. They may lack the language.
  static constexpr absl::Duration kLongest = absl::Minutes(1);

  // `failures` is how many the job had before this one. A pause under way is not made longer.
  void Begin(int64_t failures, absl::Time now);

  // Idle workers take a job at once. Busy ones need until they have room.
  bool Allows(absl::Time now, bool are_others_busy) const;

  bool IsOver(absl::Time now) const { return Allows(now, /*are_others_busy=*/true); }

 private:
  absl::Time end_ = absl::InfinitePast();
  absl::Time end_if_others_are_busy_ = absl::InfinitePast();
};

}  // namespace assay

#endif  // SERVER_WORKER_RETRY_POLICY_H_
