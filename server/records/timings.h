#ifndef SERVER_RECORDS_TIMINGS_H_
#define SERVER_RECORDS_TIMINGS_H_

#include "absl/status/statusor.h"
#include "assay/v1/grader_service.pb.h"
#include "server/db/database.h"
#include "server/os/stop_token.h"

namespace assay {

// Reads every record of the problems on the page, whose size must be positive.
absl::StatusOr<v1::ListTimingsResponse> SelectTimings(Database& database,
                                                      const v1::ListTimingsRequest& request,
                                                      const StopToken& stop);

}  // namespace assay

#endif  // SERVER_RECORDS_TIMINGS_H_
