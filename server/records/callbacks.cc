#include "server/records/callbacks.h"

namespace assay {
namespace {

absl::Status SetCallbackDue(Database& database, int64_t submission_id, absl::Duration pause) {
  return database.Run("UPDATE callbacks SET due_us = now_us() + $2 WHERE submission_id = $1",
                      {submission_id, absl::ToInt64Microseconds(pause)});
}

}  // namespace

absl::Status AddCallback(Database& database, int64_t submission_id, std::string_view url) {
  return database.Run("INSERT INTO callbacks (submission_id, url) VALUES ($1, $2)",
                      {submission_id, url});
}

absl::Status MakeCallbackDue(Database& database, int64_t submission_id) {
  return SetCallbackDue(database, submission_id, absl::ZeroDuration());
}

absl::StatusOr<std::vector<Callback>> ClaimCallbacks(Connections& connections, int64_t count,
                                                     absl::Duration lease) {
  std::vector<Callback> claimed;
  int64_t now_us = 0;
  {  // Most calls find none, and need no transaction.
    ASSIGN_OR_RETURN(const auto reader, connections.Reader());
    ASSIGN_OR_RETURN(now_us, reader->SelectInt("SELECT now_us()"));
    ASSIGN_OR_RETURN(
        const int64_t first_us,
        reader->SelectInt("SELECT min(due_us) FROM callbacks WHERE due_us IS NOT NULL"));
    if (first_us == 0 || first_us > now_us) return claimed;
  }
  RETURN_IF_ERROR(connections.Commit([&](Database& database) {
    ASSIGN_OR_RETURN(
        claimed, database.SelectAll("SELECT submission_id, url, tries FROM callbacks WHERE "
                                    "due_us <= $1 ORDER BY due_us LIMIT $2 FOR UPDATE SKIP LOCKED",
                                    {now_us, count}, [](const Database::Row& row) {
                                      return Callback{.submission_id = row.Int(0),
                                                      .url = std::string(row.Bytes(1)),
                                                      .tries = row.Int(2) + 1};
                                    }));
    for (const Callback& callback : claimed) {
      RETURN_IF_ERROR(database.Run(
          "UPDATE callbacks SET tries = $2, due_us = now_us() + $3 WHERE submission_id = $1",
          {callback.submission_id, callback.tries, absl::ToInt64Microseconds(lease)}));
    }
    return absl::OkStatus();
  }));
  return claimed;
}

absl::Status PostponeCallback(Connections& connections, int64_t submission_id,
                              absl::Duration pause) {
  return connections.Commit(
      [&](Database& database) { return SetCallbackDue(database, submission_id, pause); });
}

absl::Status RemoveCallback(Connections& connections, int64_t submission_id) {
  return connections.Commit([&](Database& database) {
    return database.Run("DELETE FROM callbacks WHERE submission_id = $1", {submission_id});
  });
}

}  // namespace assay
