#include "server/records/erasure.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/records/changes.h"
#include "server/records/rows.h"

namespace assay {
namespace {

// Where copies of a program's record are.
struct RecordColumn {
  std::string_view table;
  std::string_view column;
  // The columns that name one row, and its submission.
  std::string_view key;
  std::string_view submission;
};

constexpr auto kRecordColumns = std::to_array<RecordColumn>({
    {"submissions", "record", "id", "id"},
    {"details", "record", "submission_id", "submission_id"},
    {"earlier_results", "record", "rowid", "submission_id"},
    {"changes", "record", "rowid", "submission_id"},
    {"changes", "previous", "rowid", "submission_id"},
});

void EraseQuotes(v1::Submission& record) {
  if (!record.has_program()) return;
  // A run's difference has both sides from its caller, and the reason quotes it.
  const bool quotes_run = record.program().has_run() && record.has_difference();
  if (quotes_run) record.clear_difference();
  if (quotes_run || record.verdict() == v1::VERDICT_COMPILE_ERROR) record.clear_reason();
  v1::ProgramResult& program = *record.mutable_program();
  if (program.has_compilation()) {
    program.mutable_compilation()->clear_output();
    program.mutable_compilation()->clear_full_output();
  }
  ClearRunOutputs(program);
  for (v1::TestResult& test : *program.mutable_tests()) {
    if (test.has_execution()) test.mutable_execution()->clear_stderr();
    test.clear_sample();
    test.clear_transcript();
  }
  if (record.stress().has_counterexample())
    record.mutable_stress()->mutable_counterexample()->clear_output();
}

absl::Status EraseQuotesIn(Database& database, const RecordColumn& place, int64_t id) {
  const std::string condition = absl::StrCat(" WHERE ", place.submission, " = $1");
  ASSIGN_OR_RETURN(const auto rows,
                   database.SelectAll(absl::StrCat("SELECT ", place.key, ", ", place.column,
                                                   " FROM ", place.table, condition),
                                      {id}, [](const Database::Row& row) {
                                        return std::pair(row.Int(0), std::string(row.Bytes(1)));
                                      }));
  for (const auto& [key, bytes] : rows) {
    v1::Submission record;
    if (!record.ParseFromString(bytes)) continue;
    EraseQuotes(record);
    if (record.ByteSizeLong() == bytes.size()) continue;
    RETURN_IF_ERROR(database.Run(absl::StrCat("UPDATE ", place.table, " SET ", place.column,
                                              " = $3", condition, " AND ", place.key, " = $2"),
                                 {id, key, Database::Blob{record.SerializeAsString()}}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ErasePayload(Database& database, int64_t id) {
  RETURN_IF_ERROR(database.Run("DELETE FROM payloads WHERE submission_id = $1", {id}));
  ASSIGN_OR_RETURN(
      const int64_t program,
      database.SelectInt("SELECT submission_id FROM details WHERE submission_id = $1", {id}));
  if (program == 0) return absl::OkStatus();
  RETURN_IF_ERROR(database.Run("DELETE FROM callbacks WHERE submission_id = $1", {id}));
  for (const RecordColumn& place : kRecordColumns)
    RETURN_IF_ERROR(EraseQuotesIn(database, place, id));
  return absl::OkStatus();
}

absl::StatusOr<bool> EraseSubmission(Database& database, int64_t id) {
  ASSIGN_OR_RETURN(
      const std::vector<std::string> callers,
      database.SelectAll("SELECT caller FROM submissions WHERE id = $1 AND verdict >= 0", {id},
                         [](const Database::Row& row) { return std::string(row.Bytes(0)); }));
  if (callers.empty()) return false;
  v1::Submission deleted;
  deleted.set_caller(callers[0]);
  // It comes first, so that the log's last row is not among those deleted.
  RETURN_IF_ERROR(
      AppendChange(database, id, {.kind = v1::Change::KIND_DELETED, .record = deleted}));
  RETURN_IF_ERROR(database.Run("DELETE FROM changes WHERE submission_id = $1 AND kind <> $2",
                               {id, int64_t{v1::Change::KIND_DELETED}}));
  for (const char* table : {"payloads", "details", "earlier_results", "labels", "callbacks"}) {
    RETURN_IF_ERROR(
        database.Run(absl::StrCat("DELETE FROM ", table, " WHERE submission_id = $1"), {id}));
  }
  RETURN_IF_ERROR(
      database.Run("UPDATE submissions SET problem = '', verdict = -1, caller = '', contestant = "
                   "NULL, request_id = NULL, "
                   "request_fingerprint = NULL, reference_ns = NULL, check_ns = NULL, language = "
                   "NULL, contestant_ns = NULL, near_limit = NULL, scaled_ns = NULL, "
                   "record = $2 WHERE id = $1",
                   {id, Database::Blob{""}}));
  return true;
}

absl::Status CountErasure(Database& database) {
  // With the time in it, a copy or a restored backup cannot come to a value that a folder has seen.
  return database.Run(
      "UPDATE counters SET value = CASE WHEN now_us() > value THEN now_us() ELSE value + 1 END "
      "WHERE name = 'erasures'");
}

absl::StatusOr<int64_t> SelectErasureCount(Database& database) {
  return database.SelectInt("SELECT value FROM counters WHERE name = 'erasures'");
}

}  // namespace assay
