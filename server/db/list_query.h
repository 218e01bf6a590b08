#ifndef SERVER_DB_LIST_QUERY_H_
#define SERVER_DB_LIST_QUERY_H_

#include <cstdint>
#include <utility>

#include "assay/v1/grader_service.pb.h"
#include "server/db/database.h"

namespace assay {

// A place in the order of records: create_time_us, then id.
using RecordKey = std::pair<int64_t, int64_t>;

// Reads up to `count` records before `end` and not before `start_us`, newest first, as rows of the
// id, the record and the time. Each database needs its own query to use its indexes.
//
// It applies the filter only as far as columns and one label allow, so the reader has to check.
absl::Status QueryRecords(Database& database, const v1::SubmissionFilter& filter, int64_t start_us,
                          RecordKey end, int64_t count, Database::RowReader read);

}  // namespace assay

#endif  // SERVER_DB_LIST_QUERY_H_
