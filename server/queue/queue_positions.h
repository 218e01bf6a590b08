#ifndef SERVER_QUEUE_QUEUE_POSITIONS_H_
#define SERVER_QUEUE_QUEUE_POSITIONS_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "assay/v1/submission.pb.h"
#include "server/db/database.h"

namespace assay {

// Tells submissions where they stand, from a copy of the queue's order. A short queue is read for
// every answer, and one of 100,000 jobs every two seconds. Thread-safe.
class QueuePositions {
 public:
  // Empty unless it waits for any worker to take it.
  absl::StatusOr<std::optional<v1::QueuePosition>> Find(Database& database, int64_t submission_id);

 private:
  // The priority, the turn and the id.
  using Place = std::array<int64_t, 3>;

  absl::Status ReadIfStale(Database& database) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  absl::Mutex mutex_;
  // In order, by language.
  std::map<std::string, std::vector<Place>> waiting_ ABSL_GUARDED_BY(mutex_);
  // Those that some worker takes.
  std::set<std::string> languages_ ABSL_GUARDED_BY(mutex_);
  absl::Time fresh_until_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace assay

#endif  // SERVER_QUEUE_QUEUE_POSITIONS_H_
