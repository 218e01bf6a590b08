#include "server/queue/queue_positions.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "server/queue/workers.h"

namespace assay {

absl::StatusOr<std::optional<v1::QueuePosition>> QueuePositions::Find(Database& database,
                                                                      int64_t submission_id) {
  std::optional<Place> own;
  std::string language;
  RETURN_IF_ERROR(
      database.Query("SELECT priority, turn, id, language, runner = 0 AND audience = 0 FROM jobs "
                     "WHERE submission_id = $1",
                     {submission_id}, [&](const Database::Row& row) {
                       if (row.Int(4) != 0) own = {row.Int(0), row.Int(1), row.Int(2)};
                       language = row.Bytes(3);
                       return absl::OkStatus();
                     }));
  if (!own) return std::nullopt;

  const absl::MutexLock lock(mutex_);
  RETURN_IF_ERROR(ReadIfStale(database));
  v1::QueuePosition position;
  position.set_no_worker(!languages_.contains(language));
  for (const auto& [lane, places] : waiting_) {
    // A job that no worker can take holds up none in another language.
    if (lane != language && !languages_.contains(lane)) continue;
    position.set_ahead(position.ahead() +
                       (std::ranges::lower_bound(places, *own) - places.begin()));
  }
  return position;
}

absl::Status QueuePositions::ReadIfStale(Database& database) {
  constexpr absl::Duration kFreshPerJob = absl::Microseconds(20);
  if (absl::Now() < fresh_until_) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<v1::Host> workers, SelectWorkers(database));
  languages_ = {""};
  for (const v1::Host& worker : workers) {
    for (const v1::Language& language : worker.languages()) languages_.insert(language.id());
  }
  std::map<std::string, std::vector<Place>> waiting;
  int64_t count = 0;
  RETURN_IF_ERROR(database.Query(
      "SELECT priority, turn, id, language FROM jobs WHERE runner = 0 AND audience = 0 ORDER BY "
      "language, priority, turn, id",
      {}, [&](const Database::Row& row) {
        waiting[std::string(row.Bytes(3))].push_back({row.Int(0), row.Int(1), row.Int(2)});
        ++count;
        return absl::OkStatus();
      }));
  waiting_ = std::move(waiting);
  fresh_until_ = absl::Now() + (count * kFreshPerJob);
  return absl::OkStatus();
}

}  // namespace assay
