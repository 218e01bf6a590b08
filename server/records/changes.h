// The log of what has happened to the records. A change is appended in the transaction that makes
// it, after that has locked its submission, so one submission's changes keep their order.

#ifndef SERVER_RECORDS_CHANGES_H_
#define SERVER_RECORDS_CHANGES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "assay/v1/grader_service.pb.h"
#include "server/db/connections.h"
#include "server/os/stop_token.h"

namespace assay {

struct NewChange {
  v1::Change::Kind kind = v1::Change::KIND_UNSPECIFIED;
  // Whole records.
  const v1::Submission& record;
  const v1::Submission* previous = nullptr;
  const v1::Error* error = nullptr;
};

absl::Status AppendChange(Database& database, int64_t submission_id, const NewChange& change);

struct LoggedChange {
  int64_t position = 0;
  v1::Change change;
};

// Up to `count` after `position`, of those that NumberChanges has reached. OUT_OF_RANGE if some
// after it have expired.
absl::StatusOr<std::vector<LoggedChange>> SelectChanges(Database& database, int64_t position,
                                                        int64_t count);

// The position before the oldest change that is kept.
absl::StatusOr<int64_t> SelectExpiredPosition(Database& database);

// Deletes those older than `age`, but never the last one.
absl::Status ExpireChanges(Connections& connections, absl::Duration age, const StopToken& stop);

// A cursor has the time of its change too. After a restore from a backup, another change gets the
// same position, and the time tells them apart.
absl::StatusOr<std::string> CursorAt(Database& database, int64_t position);
// OUT_OF_RANGE if another change has that position.
absl::StatusOr<int64_t> PositionOf(Database& database, std::string_view cursor);

absl::Status ForeignCursorError();

}  // namespace assay

#endif  // SERVER_RECORDS_CHANGES_H_
