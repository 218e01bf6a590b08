#ifndef SERVER_PLUGINS_DEADLINE_H_
#define SERVER_PLUGINS_DEADLINE_H_

#include <algorithm>
#include <optional>

#include "absl/time/time.h"

namespace assay {

// When a reply is due. Waiting for a core does not count, so that a busy host fails no plugin.
class Deadline {
 public:
  Deadline(absl::Time start, absl::Duration allowed) : start_(start), allowed_(allowed) {}

  // Takes a sample of how long the plugin's processes have waited. It falls when one ends.
  void Excuse(absl::Duration waited) {
    excused_ += std::max(absl::ZeroDuration(), waited - last_sample_.value_or(waited));
    last_sample_ = waited;
  }

  bool HasPassed(absl::Time now) const {
    // Threads that wait for each other's core would put it off for ever.
    constexpr int kMostExcused = 3;
    return now - start_ > allowed_ + std::min(excused_, kMostExcused * allowed_);
  }

  absl::Duration allowed() const { return allowed_; }

 private:
  absl::Time start_;
  absl::Duration allowed_;
  absl::Duration excused_;
  std::optional<absl::Duration> last_sample_;
};

}  // namespace assay

#endif  // SERVER_PLUGINS_DEADLINE_H_
