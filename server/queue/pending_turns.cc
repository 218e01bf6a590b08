#include "server/queue/pending_turns.h"

#include <algorithm>

namespace assay {

PendingTurns::Reservation::Reservation(PendingTurns& turns, const Placement& placement)
    : turns_(turns), placement_(placement) {
  const absl::MutexLock lock(turns_.mutex_);
  owner_ = turns_.owners_.try_emplace({placement.priority, placement.owner}).first;
  ++owner_->second.transactions;
}

PendingTurns::Reservation::~Reservation() {
  const absl::MutexLock lock(turns_.mutex_);
  if (--owner_->second.transactions == 0) turns_.owners_.erase(owner_);
}

absl::StatusOr<Arrival> PendingTurns::Reservation::Take(Database& database) const {
  ASSIGN_OR_RETURN(Arrival arrival, NextArrival(database, placement_));
  const absl::MutexLock lock(turns_.mutex_);
  arrival.turn = std::max(arrival.turn, owner_->second.last_turn + 1);
  owner_->second.last_turn = arrival.turn;
  return arrival;
}

}  // namespace assay
