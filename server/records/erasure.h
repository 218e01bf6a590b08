// Takes what a contestant has sent out of the records.

#ifndef SERVER_RECORDS_ERASURE_H_
#define SERVER_RECORDS_ERASURE_H_

#include <cstdint>

#include "server/db/database.h"

namespace assay {

// These three must be inside a transaction, and the first two need the submission locked.

// Deletes the payload, and from every copy of the record what may quote it: the compiler's output,
// stderr and the program's outputs.
absl::Status ErasePayload(Database& database, int64_t id);

// Returns whether there was such a submission. Its job has to go too.
absl::StatusOr<bool> EraseSubmission(Database& database, int64_t id);

// Tells every process to erase the copies that it has outside the records.
absl::Status CountErasure(Database& database);

// It rises with each call of CountErasure.
absl::StatusOr<int64_t> SelectErasureCount(Database& database);

}  // namespace assay

#endif  // SERVER_RECORDS_ERASURE_H_
