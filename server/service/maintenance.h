#ifndef SERVER_SERVICE_MAINTENANCE_H_
#define SERVER_SERVICE_MAINTENANCE_H_

#include <atomic>
#include <optional>

#include "absl/time/time.h"
#include "server/db/storage.h"
#include "server/log/log.h"
#include "server/metrics/metrics.h"
#include "server/os/periodic.h"
#include "server/queue/job_queue.h"

namespace assay {

// The periodic work of a server or a worker, until it is destroyed: it watches the database, takes
// back the jobs of the dead, and deletes what is no longer needed.
class Maintenance {
 public:
  // Without `payload_lifetime`, payloads and uploads stay.
  Maintenance(Storage& storage, JobQueue& queue, Metrics& metrics, Log& log,
              std::optional<absl::Duration> payload_lifetime);

  // False while the database fails, or has answered nothing for some seconds.
  bool database_answers() const;

 private:
  void Ping();
  void TakeBackLostJobs();

  void RemoveUnusedFiles();
  void PrunePayloads(absl::Duration age);

  Storage& storage_;
  JobQueue& queue_;
  Metrics& metrics_;
  Log& log_;
  std::atomic<bool> last_ping_failed_ = false;
  // It belongs to the thread of `file_remover_`.
  absl::Time next_collection_ = absl::InfinitePast();
  Periodic pinger_;
  Periodic sweeper_;
  Periodic eraser_;
  Periodic file_remover_;
  Periodic memory_trimmer_;
  std::optional<Periodic> pruner_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_MAINTENANCE_H_
