#ifndef SERVER_METRICS_METRICS_H_
#define SERVER_METRICS_METRICS_H_

#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "assay/v1/submission.pb.h"

namespace prometheus {
class Registry;
}

namespace assay {

// What one process has done since it started. Every label comes from a small fixed set, never from
// a caller. Thread-safe.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void CountCall(std::string_view method, absl::StatusCode code, absl::Duration time);
  void CountVerdict(const v1::Submission& record);
  // A job's time in the queue, and then at work.
  void CountWait(std::string_view priority, absl::Duration time);
  void CountJob(std::string_view priority, absl::Duration time);
  // `where` is "output", "job" or "lost_job".
  void CountFailure(std::string_view where, int64_t count = 1);

  const std::shared_ptr<prometheus::Registry>& registry() const { return registry_; }

 private:
  struct Families;

  const std::shared_ptr<prometheus::Registry> registry_;
  const std::unique_ptr<Families> families_;
};

}  // namespace assay

#endif  // SERVER_METRICS_METRICS_H_
