#ifndef SERVER_DB_LIST_QUERY_H_
#define SERVER_DB_LIST_QUERY_H_

#include <string>

#include "assay/v1/grader_service.pb.h"
#include "server/db/database.h"

namespace assay {

// The query for a page of records, which each database needs in its own form to use its indexes.
//
// Its parameters are the problem, the contestant, the caller, the earliest time, the two parts of
// the page's end, and how many rows to read. Its rows are the id, the record and the time.
std::string ListQuery(const Database& database, const v1::ListSubmissionsRequest& request);

}  // namespace assay

#endif  // SERVER_DB_LIST_QUERY_H_
