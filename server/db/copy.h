// Copies of a data folder that is in use. Each has the records as they were at one moment.

#ifndef SERVER_DB_COPY_H_
#define SERVER_DB_COPY_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/db/storage.h"
#include "server/os/file.h"

namespace assay {

// Makes another data folder, which must not exist. A failure leaves none. It migrates nothing, so
// it can come before an upgrade.
absl::Status BackUp(const Path& from, const Path& folder);

// Fills a PostgreSQL database that has no records, and returns how many it now has. Submissions
// keep their names, and unfinished ones wait there to be judged. A failure copies no record.
absl::StatusOr<int64_t> CopyToDatabase(Storage& from, Storage& to);

}  // namespace assay

#endif  // SERVER_DB_COPY_H_
