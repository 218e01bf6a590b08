#include "server/records/changes.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "server/db/change_positions.h"
#include "server/records/rows.h"
#include "server/text/escape.h"

namespace assay {
namespace {

std::string CursorOf(int64_t position, int64_t time_us) {
  return absl::StrCat(position, "-", time_us);
}

// 0 if there is no such change.
absl::StatusOr<int64_t> SelectTimeAt(Database& database, int64_t position) {
  return database.SelectInt("SELECT time_us FROM changes WHERE position = $1", {position});
}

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
  change.set_cursor(CursorOf(logged.position, row.Int(6)));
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
  ASSIGN_OR_RETURN(
      std::vector<LoggedChange> changes,
      database.SelectAll(
          "SELECT position, submission_id, kind, record, previous, error, time_us FROM changes "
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

absl::StatusOr<std::string> CursorAt(Database& database, int64_t position) {
  ASSIGN_OR_RETURN(const int64_t time_us, SelectTimeAt(database, position));
  return CursorOf(position, time_us);
}

absl::StatusOr<int64_t> PositionOf(Database& database, std::string_view cursor) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(cursor, absl::MaxSplits('-', 1));
  int64_t position = 0;
  int64_t time_us = 0;
  if (!absl::SimpleAtoi(parts.first, &position) || !absl::SimpleAtoi(parts.second, &time_us)) {
    return absl::InvalidArgumentError(Quote(cursor) + " is not the cursor of a change");
  }
  ASSIGN_OR_RETURN(const int64_t stored_us, SelectTimeAt(database, position));
  if (stored_us != 0 && time_us != 0 && stored_us != time_us) return ForeignCursorError();
  return position;
}

absl::Status ForeignCursorError() {
  return absl::OutOfRangeError(
      "that cursor is from other records, or from before a restore; start anew from now, and then "
      "list the records");
}

}  // namespace assay
