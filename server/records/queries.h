// The reads that cover many records. Page sizes must be positive.

#ifndef SERVER_RECORDS_QUERIES_H_
#define SERVER_RECORDS_QUERIES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "assay/v1/grader_service.pb.h"
#include "server/db/database.h"
#include "server/os/stop_token.h"

namespace assay {

struct PageRequest {
  int size = 0;
  std::string token;
  bool includes_groups = false;
};

absl::StatusOr<v1::ListSubmissionsResponse> SelectSubmissions(Database& database,
                                                              const v1::SubmissionFilter& filter,
                                                              const PageRequest& request,
                                                              const StopToken& stop);

struct NumberedPage {
  std::vector<std::string> names;
  // On all pages.
  int64_t total = 0;
};

// The records with a label, newest first. It takes time in proportion to their number.
absl::StatusOr<NumberedPage> SelectLabelled(Database& database, std::string_view name,
                                            std::string_view value, int64_t offset, int64_t size);

// Those that have submissions in the queue.
absl::StatusOr<std::vector<std::string>> SelectQueuedProblems(Database& database);

}  // namespace assay

#endif  // SERVER_RECORDS_QUERIES_H_
