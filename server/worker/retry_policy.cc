#include "server/worker/retry_policy.h"

namespace assay {

AfterError DecideAfterError(const absl::Status& error, const Job& job, bool is_only_host) {
  switch (FaultOf(error)) {
    case Fault::kCaller:
    case Fault::kProblem:
      return AfterError::kFail;
    case Fault::kHostSetup:
      return is_only_host ? AfterError::kFail : AfterError::kRetry;
    case Fault::kHost:
      break;
  }
  // A submission outlasts a full disk. A caller who waits is better told of it.
  const bool outlasts = job.is_submission() && absl::IsResourceExhausted(error);
  return outlasts ? AfterError::kWaitForRoom : AfterError::kRetry;
}

void RetryPause::Begin(int64_t failures, absl::Time now) {
  if (now < end_) return;
  end_ = now + (absl::Milliseconds(500) * (int64_t{1} << failures));
  end_if_others_are_busy_ = now + kLongest;
}

bool RetryPause::Allows(absl::Time now, bool are_others_busy) const {
  return now >= (are_others_busy ? end_if_others_are_busy_ : end_);
}

}  // namespace assay
