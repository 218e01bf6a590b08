#ifndef SERVER_QUEUE_PENDING_TURNS_H_
#define SERVER_QUEUE_PENDING_TURNS_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "server/queue/job_rows.h"

namespace assay {

// Transactions that run at the same time do not see each other's jobs, and would give one owner the
// same turn several times. This keeps those of one process apart without making them wait.
// Thread-safe.
class PendingTurns {
 private:
  struct Owner {
    int transactions = 0;
    int64_t last_turn = 0;
  };
  using Owners = std::map<std::pair<Priority, std::string>, Owner>;

 public:
  // Lives from before a job's transaction begins until after it has ended.
  class Reservation {
   public:
    Reservation(PendingTurns& turns, const Placement& placement);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

    // NextArrival, with a turn after those of the owner's other reservations.
    absl::StatusOr<Arrival> Take(Database& database) const;

   private:
    PendingTurns& turns_;
    const Placement& placement_;
    Owners::iterator owner_;
  };

 private:
  absl::Mutex mutex_;
  Owners owners_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace assay

#endif  // SERVER_QUEUE_PENDING_TURNS_H_
