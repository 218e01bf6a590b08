#include "server/records/changes.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/db/change_positions.h"
#include "server/records/rows.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr std::string_view kCursorPrefix = "changes/";

std::string SerialiseSnapshot(const v1::Submission& record) {
  // Outputs come in large batches, and have nothing to leave out.
  return record.has_program() ? SummaryWithGroups(record).SerializeAsString()
                              : record.SerializeAsString();
}

// A damaged row must not end every stream at that place, so it gives what can be read of it.
LoggedChange ReadChange(const Database::Row& row) {
  LoggedChange logged = {.position = row.Int(0)};
  v1::Change& change = logged.change;
  const auto parse = [&](int column, google::protobuf::Message& message) {
    if (!message.ParseFromString(row.Bytes(column))) message.Clear();
  };
  change.set_cursor(CursorOf(logged.position));
  change.set_kind(static_cast<v1::Change::Kind>(row.Int(2)));
  parse(3, *change.mutable_submission());
  change.mutable_submission()->set_name(SubmissionName(row.Int(1)));
  if (!row.Bytes(4).empty()) parse(4, *change.mutable_previous());
  if (!row.Bytes(5).empty()) parse(5, *change.mutable_error());
  return logged;
}

// The last of the oldest few changes that can go, or 0.
absl::StatusOr<int64_t> NextToExpire(Connections& connections, absl::Duration age) {
  ASSIGN_OR_RETURN(const auto reader, connections.Reader());
  ASSIGN_OR_RETURN(const int64_t last, NumberChanges(*reader));
  return reader->SelectInt(
      "SELECT max(position) FROM (SELECT position, time_us FROM changes WHERE position < $1 "
      "ORDER BY position LIMIT 1000) oldest WHERE time_us < now_us() - $2",
      {last, absl::ToInt64Microseconds(age)});
}

}  // namespace

absl::Status AppendChange(Database& database, int64_t submission_id, const NewChange& change) {
  return database.Run(
      "INSERT INTO changes (submission_id, kind, time_us, record, previous, error) VALUES ($1, $2, "
      "now_us(), $3, $4, $5)",
      {submission_id, int64_t{change.kind}, Database::Blob{SerialiseSnapshot(change.record)},
       Database::Blob{change.previous == nullptr ? "" : SerialiseSnapshot(*change.previous)},
       Database::Blob{change.error == nullptr ? "" : change.error->SerializeAsString()}});
}

absl::StatusOr<std::vector<LoggedChange>> SelectChanges(Database& database, int64_t position,
                                                        int64_t count) {
  ASSIGN_OR_RETURN(std::vector<LoggedChange> changes,
                   database.SelectAll(
                       "SELECT position, submission_id, kind, record, previous, error FROM changes "
                       "WHERE position > $1 ORDER BY position LIMIT $2",
                       {position, count}, ReadChange));
  // Asked afterwards, so that none can have expired in between.
  ASSIGN_OR_RETURN(const int64_t expired, SelectExpiredPosition(database));
  if (position >= expired) return changes;
  return absl::OutOfRangeError(
      "changes after that cursor have expired; start anew from now, and then list the records");
}

absl::StatusOr<int64_t> SelectExpiredPosition(Database& database) {
  return database.SelectInt("SELECT value FROM counters WHERE name = 'expired_position'");
}

absl::Status ExpireChanges(Connections& connections, absl::Duration age, const StopToken& stop) {
  while (true) {
    RETURN_IF_ERROR(stop.Check());
    ASSIGN_OR_RETURN(const int64_t position, NextToExpire(connections, age));
    if (position == 0) return absl::OkStatus();
    RETURN_IF_ERROR(connections.Commit([&](Database& database) {
      RETURN_IF_ERROR(database.Run(
          "UPDATE counters SET value = $1 WHERE name = 'expired_position' AND value < $1",
          {position}));
      return database.Run("DELETE FROM changes WHERE position <= $1", {position});
    }));
  }
}

std::string CursorOf(int64_t position) { return absl::StrCat(kCursorPrefix, position); }

absl::StatusOr<int64_t> ParseCursor(std::string_view cursor) {
  int64_t position = 0;
  if (absl::SimpleAtoi(absl::StripPrefix(cursor, kCursorPrefix), &position) && position >= 0 &&
      CursorOf(position) == cursor)
    return position;
  return absl::InvalidArgumentError(Quote(cursor) + " is not the cursor of a change");
}

}  // namespace assay
