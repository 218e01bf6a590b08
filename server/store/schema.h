#ifndef SERVER_STORE_SCHEMA_H_
#define SERVER_STORE_SCHEMA_H_

#include "server/store/sqlite.h"

namespace assay {

// Brings a new or older database to this build's schema, all or nothing. Refuses a newer one.
// Other processes must be kept from migrating at the same time.
absl::Status Migrate(Database& database);

}  // namespace assay

#endif  // SERVER_STORE_SCHEMA_H_
