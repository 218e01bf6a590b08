#include "server/db/change_positions.h"

namespace assay {

absl::StatusOr<int64_t> NumberChanges(Database& database) {
  // With one writer, rows are numbered in the order in which they commit.
  if (database.engine() == Database::Engine::kSqlite)
    return database.SelectInt("SELECT max(position) FROM changes");
  constexpr int64_t kAtOnce = 1000;
  for (int64_t count = kAtOnce; count == kAtOnce;) {
    ASSIGN_OR_RETURN(count, database.SelectInt("SELECT number_changes($1)", {kAtOnce}));
  }
  return database.SelectInt("SELECT value FROM counters WHERE name = 'last_position'");
}

absl::Status LockForBatch(Database& database) {
  return database.Run("SELECT value FROM counters WHERE name = 'last_position' FOR UPDATE");
}

}  // namespace assay
