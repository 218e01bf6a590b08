#ifndef SERVER_RECORDS_RETENTION_H_
#define SERVER_RECORDS_RETENTION_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/db/storage.h"
#include "server/os/stop_token.h"

namespace assay {

struct Pruned {
  int64_t payloads = 0;
  int64_t uploads = 0;
};

// Deletes the payloads of finished submissions that are older than `age`, and the uploads that have
// not been used for as long. The records stay. It works in small steps, beside running servers.
absl::StatusOr<Pruned> Prune(Storage& storage, absl::Duration age, const StopToken& stop = {});

// How long a revision that nothing refers to stays after its last use.
inline constexpr absl::Duration kUnusedRevisionLifetime = absl::Hours(24);

// Deletes the revisions that no job and no payload needs, and that have not been used for `age`.
// Returns how many.
absl::StatusOr<int64_t> CollectRevisions(Storage& storage, absl::Duration age,
                                         const StopToken& stop = {});

}  // namespace assay

#endif  // SERVER_RECORDS_RETENTION_H_
