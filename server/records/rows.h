// How a submission becomes a row, and back.

#ifndef SERVER_RECORDS_ROWS_H_
#define SERVER_RECORDS_ROWS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "assay/v1/submission.pb.h"
#include "server/db/database.h"

namespace assay {

struct NewRecord {
  // Without name, create_time and payload.
  v1::Submission submission;
  // A serialised v1::Payload.
  std::string payload;
  // Needed only with a request id.
  std::string fingerprint;
  // Whether its revision is that of a definition, which must then be kept for rejudges.
  bool has_definition = false;
  // Where to send its result. Only for a run.
  std::string callback_url;
};

void ClearRunOutputs(v1::ProgramResult& program);

// What lists show of a submission.
v1::Submission Summary(v1::Submission submission);
v1::Submission SummaryWithGroups(v1::Submission submission);

// `result`, with the name, the labels and the time of `record`.
v1::Submission WithIdentityOf(const v1::Submission& record, v1::Submission result);

bool HasEnded(const v1::Submission& submission);

// What to judge for a stored program. It stays in the language that it was first judged in.
v1::Payload::Source WorkOf(const v1::Submission& record);

std::string SubmissionName(int64_t id);
absl::StatusOr<int64_t> ParseSubmissionName(std::string_view name);

// From a row that starts with the columns `id, record`.
absl::StatusOr<v1::Submission> ReadSubmission(const Database::Row& row);

struct Inserted {
  v1::Submission submission;
  // 0 if the request was a repeat, which gets its first record.
  int64_t new_id = 0;
};

// These must be inside a transaction.
absl::StatusOr<Inserted> InsertOnce(Database& database, NewRecord& record, int64_t now_us);
absl::Status UpdateSubmission(Database& database, int64_t id, const v1::Submission& submission);
absl::Status LockSubmission(Database& database, int64_t id);

absl::Status SetFinishTime(Database& database, v1::Submission& submission);
// Gives a locked submission that has ended a new result, and keeps the one that it had.
absl::Status ReplaceResult(Database& database, int64_t id, const v1::Submission& before,
                           v1::Submission& after);
// If it was sent with a definition, makes that revision the one to keep for it.
absl::Status KeepDefinition(Database& database, int64_t id, std::string_view revision);

// For one whose payload is needed, and has been pruned.
absl::Status PayloadPrunedError(std::string_view name);

absl::StatusOr<v1::Submission> SelectSubmission(Database& database, int64_t id);
absl::Status AddPayload(Database& database, int64_t id, v1::Submission& submission);
absl::Status AddEarlierResults(Database& database, int64_t id, v1::Submission& submission);

// The record made for the same caller and request id, if any. ALREADY_EXISTS if that was another
// request.
absl::StatusOr<std::optional<v1::Submission>> SelectRequest(Database& database,
                                                            const NewRecord& record);

}  // namespace assay

#endif  // SERVER_RECORDS_ROWS_H_
