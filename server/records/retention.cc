#include "server/records/retention.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "absl/status/status.h"
#include "server/db/change_positions.h"
#include "server/records/erasure.h"
#include "server/records/queries.h"
#include "server/records/rows.h"
#include "server/status/status.h"
#include "server/task/id.h"

namespace assay {
namespace {

struct Candidate {
  int64_t id = 0;
  bool is_old = false;
  bool is_queued = false;
};

// The next few payloads after `last`. Filtering in the query could outlast its deadline.
absl::StatusOr<std::vector<Candidate>> NextCandidates(Connections& connections, int64_t last,
                                                      absl::Duration age) {
  ASSIGN_OR_RETURN(const auto reader, connections.Reader());
  return reader->SelectAll(
      "SELECT submission_id, "
      "(SELECT create_time_us FROM submissions WHERE id = p.submission_id) < now_us() - $2, "
      "(SELECT id FROM jobs WHERE jobs.submission_id = p.submission_id) "
      "FROM payloads p WHERE submission_id > $1 ORDER BY submission_id LIMIT 500",
      {last, absl::ToInt64Microseconds(age)}, [](const Database::Row& row) {
        return Candidate{.id = row.Int(0), .is_old = row.Int(1) != 0, .is_queued = !row.IsNull(2)};
      });
}

}  // namespace

absl::StatusOr<Pruned> Prune(Storage& storage, absl::Duration age, const StopToken& stop) {
  Pruned pruned;
  for (int64_t last = 0;;) {
    RETURN_IF_ERROR(stop.Check());
    ASSIGN_OR_RETURN(std::vector<Candidate> batch,
                     NextCandidates(storage.connections(), last, age));
    // Ids rise with time, so all later ones are newer still.
    if (std::ranges::none_of(batch, &Candidate::is_old)) break;
    last = batch.back().id;
    std::erase_if(batch, [](const Candidate& one) { return !one.is_old || one.is_queued; });
    RETURN_IF_ERROR(storage.connections().Commit([&](Database& database) {
      RETURN_IF_ERROR(LockForBatch(database));
      for (const Candidate& one : batch) {
        RETURN_IF_ERROR(LockSubmission(database, one.id));
        // A rejudge may have been queued meanwhile.
        ASSIGN_OR_RETURN(
            const int64_t job,
            database.SelectInt("SELECT id FROM jobs WHERE submission_id = $1", {one.id}));
        if (job != 0) continue;
        RETURN_IF_ERROR(ErasePayload(database, one.id));
        ++pruned.payloads;
      }
      return batch.empty() ? absl::OkStatus() : CountErasure(database);
    }));
  }
  ASSIGN_OR_RETURN(pruned.uploads, storage.files().PruneUploads(age));
  return pruned;
}

absl::StatusOr<int64_t> CollectRevisions(Storage& storage, absl::Duration age,
                                         const StopToken& stop) {
  std::vector<std::string> queued;
  {
    ASSIGN_OR_RETURN(const auto reader, storage.connections().Reader());
    ASSIGN_OR_RETURN(queued, SelectQueuedProblems(*reader));
  }
  std::ranges::sort(queued);
  const auto is_needed = [&](const std::string& id,
                             const std::string& revision) -> absl::StatusOr<bool> {
    if (id != kDefinitionId) return std::ranges::binary_search(queued, id);
    ASSIGN_OR_RETURN(const auto reader, storage.connections().Reader());
    ASSIGN_OR_RETURN(
        const int64_t is_used,
        reader->SelectInt("SELECT EXISTS (SELECT 1 FROM payloads WHERE definition = $1) OR "
                          "EXISTS (SELECT 1 FROM jobs WHERE rejudge_revision = $1)",
                          {revision}));
    return is_used != 0;
  };
  return storage.files().PruneRevisions(age, is_needed, stop);
}

}  // namespace assay
