#ifndef SERVER_DB_SCHEMA_H_
#define SERVER_DB_SCHEMA_H_

#include <cstdint>

#include "absl/status/status.h"
#include "server/db/database.h"

namespace assay {

inline constexpr int64_t kSchemaVersion = 6;

// Brings the schema to kSchemaVersion in one transaction. Refuses a newer one.
absl::Status Migrate(Database& database);

}  // namespace assay

#endif  // SERVER_DB_SCHEMA_H_
