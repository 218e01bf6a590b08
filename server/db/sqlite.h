#ifndef SERVER_DB_SQLITE_H_
#define SERVER_DB_SQLITE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "server/db/database.h"
#include "server/os/file.h"

namespace assay {

// Creates the file if it is missing.
absl::StatusOr<std::unique_ptr<Database>> OpenSqlite(const Path& file);

}  // namespace assay

#endif  // SERVER_DB_SQLITE_H_
