#include "server/store/retention.h"

#include <filesystem>
#include <system_error>
#include <vector>

#include "absl/status/status.h"
#include "server/status/status.h"

namespace assay {
namespace {

// Returns the ids of the next few after `last` that it deleted.
absl::StatusOr<std::vector<int64_t>> PruneSome(Connections& connections, int64_t last,
                                               int64_t age_us) {
  std::vector<int64_t> ids;
  {
    // The search may be long, so it takes no lock.
    ASSIGN_OR_RETURN(const auto reader, connections.Reader());
    ASSIGN_OR_RETURN(
        ids, reader->SelectAll(
                 "SELECT submission_id FROM payloads p WHERE submission_id > $1 AND "
                 "(SELECT create_time_us FROM submissions WHERE id = p.submission_id) < "
                 "now_us() - $2 AND "
                 "NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.submission_id = p.submission_id) "
                 "ORDER BY submission_id LIMIT 500",
                 {last, age_us}, [](const Database::Row& row) { return row.Int(0); }));
  }
  if (ids.empty()) return ids;
  RETURN_IF_ERROR(connections.Commit([&](Database& database) {
    for (const int64_t id : ids) {
      RETURN_IF_ERROR(database.Run("DELETE FROM payloads WHERE submission_id = $1", {id}));
    }
    return absl::OkStatus();
  }));
  return ids;
}

int64_t PruneFolder(const Path& folder, absl::Duration age) {
  namespace fs = std::filesystem;
  int64_t count = 0;
  for (const Path& file : ListFolder(folder).value_or(std::vector<Path>())) {
    std::error_code error;
    const fs::file_time_type used = fs::last_write_time(file, error);
    const bool is_old = !error && absl::FromChrono(fs::file_time_type::clock::now() - used) > age;
    if (is_old && fs::remove(file, error)) ++count;
  }
  return count;
}

}  // namespace

absl::StatusOr<Pruned> Prune(Store& store, absl::Duration age, const StopToken& stop) {
  const int64_t age_us = absl::ToInt64Microseconds(age);
  Pruned pruned;
  for (int64_t last = 0;;) {
    RETURN_IF_ERROR(stop.Check());
    ASSIGN_OR_RETURN(const std::vector<int64_t> ids, PruneSome(store.connections(), last, age_us));
    if (ids.empty()) break;
    pruned.payloads += std::ssize(ids);
    last = ids.back();
  }
  if (store.is_shared()) {
    ASSIGN_OR_RETURN(pruned.uploads, store.shared_files().PruneUploads(age));
  } else {
    pruned.uploads = PruneFolder(store.folder() / Store::kUploadFolder, age);
  }
  return pruned;
}

}  // namespace assay
