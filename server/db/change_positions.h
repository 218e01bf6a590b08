// The order of the table `changes`. Once a reader has seen a position, no lower one appears.

#ifndef SERVER_DB_CHANGE_POSITIONS_H_
#define SERVER_DB_CHANGE_POSITIONS_H_

#include <cstdint>

#include "server/db/database.h"

namespace assay {

// Gives positions to all changes that have been committed, and returns the last position. Not for
// use inside a transaction.
absl::StatusOr<int64_t> NumberChanges(Database& database);

// Comes first in a transaction that locks many submissions or rewrites their changes. Such
// transactions and NumberChanges then take turns, and so cannot deadlock.
absl::Status LockForBatch(Database& database);

}  // namespace assay

#endif  // SERVER_DB_CHANGE_POSITIONS_H_
