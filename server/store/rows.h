// How a submission becomes a row, and back.

#ifndef SERVER_STORE_ROWS_H_
#define SERVER_STORE_ROWS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "assay/v1/submission.pb.h"
#include "server/store/sqlite.h"

namespace assay {

std::string SubmissionName(int64_t id);
absl::StatusOr<int64_t> ParseSubmissionName(std::string_view name);

// From a row that starts with the columns `id, record`.
absl::StatusOr<v1::Submission> ReadSubmission(const Database::Row& row);

// Gives the submission its name. Must be inside a transaction.
absl::Status InsertSubmission(Database& database, v1::Submission& submission,
                              std::string_view payload, std::string_view fingerprint);

absl::StatusOr<v1::Submission> SelectSubmission(Database& database, int64_t id);
absl::StatusOr<v1::Payload> SelectPayload(Database& database, int64_t id);

// The record made for this request id, if any. ALREADY_EXISTS if that was another request.
absl::StatusOr<std::optional<v1::Submission>> SelectRequest(Database& database,
                                                            std::string_view request_id,
                                                            std::string_view fingerprint);

}  // namespace assay

#endif  // SERVER_STORE_ROWS_H_
