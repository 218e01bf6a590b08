#include "server/service/maintenance.h"

#include <malloc.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "server/os/temp_folder.h"
#include "server/records/changes.h"
#include "server/records/retention.h"
#include "server/service/erase_copies.h"

namespace assay {

constexpr absl::Duration kLongestSilence = absl::Seconds(5);
constexpr absl::Duration kChangeLifetime = absl::Hours(30 * 24);

// The rest can wait for the next time, and must not hold up a shutdown.
StopToken StopSoon() {
  return StopToken([end = absl::Now() + absl::Seconds(20)] { return absl::Now() > end; });
}

Maintenance::Maintenance(Storage& storage, JobQueue& queue, Metrics& metrics, Log& log,
                         std::optional<absl::Duration> payload_lifetime)
    : storage_(storage),
      queue_(queue),
      metrics_(metrics),
      log_(log),
      pinger_(absl::Milliseconds(500), [this] { Ping(); }),
      sweeper_(absl::Seconds(1), [this] { TakeBackLostJobs(); }),
      eraser_(absl::Seconds(1), [this] { EraseCopies(storage_); }),
      file_remover_(absl::Minutes(1), [this] { RemoveUnusedFiles(); }),
      // glibc keeps what a burst of calls has freed, and only for the threads that had it.
      memory_trimmer_(absl::Seconds(2), [] { malloc_trim(0); }) {
  if (payload_lifetime) {
    pruner_.emplace(std::clamp(*payload_lifetime / 10, absl::Seconds(1), absl::Hours(1)),
                    [this, payload_lifetime] { PrunePayloads(*payload_lifetime); });
  }
}

bool Maintenance::database_answers() const {
  return !last_ping_failed_ && absl::Now() - storage_.last_answer() < kLongestSilence;
}

void Maintenance::Ping() {
  const absl::Status answer = storage_.Ping();
  const bool had_failed = last_ping_failed_.exchange(!answer.ok());
  if (had_failed == !answer.ok()) return;
  log_.Write(answer.ok() ? Log::Level::kInfo : Log::Level::kError,
             answer.ok() ? "database_up" : "database_down",
             {{.key = "error", .value = answer.message()}});
}

void Maintenance::TakeBackLostJobs() {
  const int64_t lost = queue_.Sweep().value_or(0);
  if (lost == 0) return;
  metrics_.CountFailure("lost_job", lost);
  log_.Write(Log::Level::kWarning, "jobs_taken_back", {{.key = "count", .value = lost}});
}

void Maintenance::RemoveUnusedFiles() {
  TempFolder::RemoveAbandoned(storage_.files().draft_folder());
  // This numbers the changes too, so that a first reader finds few left to number.
  absl::Status status = ExpireChanges(storage_.connections(), kChangeLifetime, StopSoon());
  if (status.ok() && absl::Now() >= next_collection_) {
    status = CollectRevisions(storage_, kUnusedRevisionLifetime, StopSoon()).status();
    if (status.ok()) next_collection_ = absl::Now() + absl::Hours(1);
  }
  if (status.ok() || absl::IsUnavailable(status)) return;
  log_.Write(Log::Level::kWarning, "pruning_unfinished",
             {{.key = "error", .value = status.message()}});
}

void Maintenance::PrunePayloads(absl::Duration age) {
  const absl::StatusOr<Pruned> pruned = Prune(storage_, age, StopSoon());
  if (!pruned.ok()) {
    log_.Write(Log::Level::kWarning, "pruning_unfinished",
               {{.key = "error", .value = pruned.status().message()}});
  } else if (pruned->payloads + pruned->uploads > 0) {
    log_.Write(Log::Level::kInfo, "pruned",
               {{.key = "payloads", .value = pruned->payloads},
                {.key = "uploads", .value = pruned->uploads}});
  }
}

}  // namespace assay
