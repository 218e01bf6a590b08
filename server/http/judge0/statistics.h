#ifndef SERVER_HTTP_JUDGE0_STATISTICS_H_
#define SERVER_HTTP_JUDGE0_STATISTICS_H_

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/http/json.h"
#include "server/records/records.h"

namespace assay {

// Judge0's /statistics. Counting reads every submission, so the result is kept for a while, as it
// is in Judge0. Thread-safe.
class Judge0Statistics {
 public:
  explicit Judge0Statistics(Records& records) : records_(records) {}

  absl::StatusOr<json::object> Get(bool must_be_fresh, const StopToken& stop);

 private:
  absl::StatusOr<json::object> Count(absl::Time now, const StopToken& stop) const;

  Records& records_;
  absl::Mutex mutex_;
  json::object kept_ ABSL_GUARDED_BY(mutex_);
  absl::Time counted_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_STATISTICS_H_
