#include "server/store/rows.h"

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr std::string_view kNamePrefix = "submissions/";

Database::Value TextOrNull(std::string_view text) {
  return text.empty() ? Database::Value(nullptr) : text;
}

Database::Value NanosecondsOrNull(bool present, const google::protobuf::Duration& duration) {
  return present ? Database::Value(absl::ToInt64Nanoseconds(FromProto(duration))) : nullptr;
}

absl::Status Damaged(int64_t id) {
  return absl::DataLossError(absl::StrCat("the record of ", SubmissionName(id), " is damaged"));
}

}  // namespace

std::string SubmissionName(int64_t id) { return absl::StrCat(kNamePrefix, id); }

absl::StatusOr<int64_t> ParseSubmissionName(std::string_view name) {
  int64_t id = 0;
  if (absl::SimpleAtoi(absl::StripPrefix(name, kNamePrefix), &id) && SubmissionName(id) == name) {
    return id;
  }
  // Ids are opaque to callers, so a strange one is merely unknown.
  if (name.starts_with(kNamePrefix))
    return absl::NotFoundError("there is no " + Printable(name, 100));
  return absl::InvalidArgumentError(
      absl::StrCat(Quote(name), " is not a submission's name, such as ", SubmissionName(1)));
}

absl::StatusOr<v1::Submission> ReadSubmission(const Database::Row& row) {
  v1::Submission submission;
  if (!submission.ParseFromString(row.Bytes(1))) return Damaged(row.Int(0));
  submission.set_name(SubmissionName(row.Int(0)));
  return submission;
}

v1::Submission Summary(v1::Submission submission) {
  if (!submission.has_program()) return submission;
  v1::ProgramResult& program = *submission.mutable_program();
  program.clear_tests();
  program.clear_groups();
  if (program.has_compilation()) program.mutable_compilation()->clear_output();
  if (submission.stress().has_counterexample()) {
    v1::Counterexample& example = *submission.mutable_stress()->mutable_counterexample();
    example.clear_input();
    example.clear_answer();
    example.clear_output();
  }
  return submission;
}

v1::Submission WithIdentityOf(const v1::Submission& record, v1::Submission result) {
  result.set_name(record.name());
  result.set_contestant(record.contestant());
  result.set_request_id(record.request_id());
  *result.mutable_create_time() = record.create_time();
  return result;
}

absl::StatusOr<v1::Submission> InsertOnce(Database& database, NewRecord& record, absl::Time now) {
  v1::Submission& submission = record.submission;
  if (!submission.request_id().empty()) {
    ASSIGN_OR_RETURN(std::optional<v1::Submission> first,
                     SelectRequest(database, submission.request_id(), record.fingerprint));
    if (first) return *std::move(first);
  }
  const int64_t micros = absl::ToUnixMicros(now);
  *submission.mutable_create_time() = ToProto(absl::FromUnixMicros(micros));
  // With OR ROLLBACK, SQLite need not keep a journal to undo the statement alone.
  RETURN_IF_ERROR(database.Run(
      "INSERT OR ROLLBACK INTO submissions (problem, verdict, create_time_us, contestant, "
      "request_id, request_fingerprint, reference_ns, check_ns, record) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {submission.problem(), int64_t{submission.verdict()}, micros,
       TextOrNull(submission.contestant()), TextOrNull(submission.request_id()),
       TextOrNull(record.fingerprint),
       NanosecondsOrNull(submission.has_reference_time(), submission.reference_time()),
       NanosecondsOrNull(submission.has_check_time(), submission.check_time()),
       Database::Blob{submission.SerializeAsString()}}));
  const int64_t id = database.last_row_id();
  submission.set_name(SubmissionName(id));
  if (submission.has_program()) RETURN_IF_ERROR(UpdateSubmission(database, id, submission));
  RETURN_IF_ERROR(database.Run("INSERT OR ROLLBACK INTO payloads VALUES (?, ?)",
                               {id, Database::Blob{record.payload}}));
  return std::move(submission);
}

absl::Status UpdateSubmission(Database& database, int64_t id, const v1::Submission& submission) {
  // Only finished work on a problem's usual inputs belongs in its timings.
  const bool is_timed =
      submission.state() == v1::Submission::STATE_DONE && !submission.has_stress();
  const v1::ProgramResult& program = submission.program();
  RETURN_IF_ERROR(database.Run(
      "UPDATE submissions SET verdict = ?, reference_ns = ?, check_ns = ?, language = ?, "
      "contestant_ns = ?, record = ? WHERE id = ?",
      {int64_t{submission.verdict()},
       NanosecondsOrNull(is_timed && submission.has_reference_time(), submission.reference_time()),
       NanosecondsOrNull(is_timed && submission.has_check_time(), submission.check_time()),
       TextOrNull(program.language()),
       NanosecondsOrNull(submission.verdict() == v1::VERDICT_ACCEPTED && program.has_cpu_time(),
                         program.cpu_time()),
       Database::Blob{Summary(submission).SerializeAsString()}, id}));
  if (!submission.has_program()) return absl::OkStatus();
  return database.Run("REPLACE INTO details VALUES (?, ?)",
                      {id, Database::Blob{submission.SerializeAsString()}});
}

absl::Status KeepEarlierResult(Database& database, int64_t id) {
  return database.Run(
      "INSERT INTO earlier_results SELECT id, record FROM whole_submissions WHERE id = ?", {id});
}

absl::Status AddEarlierResults(Database& database, int64_t id, v1::Submission& submission) {
  return database.Query(
      "SELECT submission_id, record FROM earlier_results WHERE submission_id = ? ORDER BY rowid",
      {id}, [&](const Database::Row& row) {
        ASSIGN_OR_RETURN(*submission.add_earlier_results(), ReadSubmission(row));
        return absl::OkStatus();
      });
}

absl::StatusOr<v1::Submission> SelectSubmission(Database& database, int64_t id) {
  absl::StatusOr<v1::Submission> found = absl::NotFoundError("there is no " + SubmissionName(id));
  RETURN_IF_ERROR(database.Query("SELECT id, record FROM whole_submissions WHERE id = ?", {id},
                                 [&](const Database::Row& row) {
                                   found = ReadSubmission(row);
                                   return absl::OkStatus();
                                 }));
  return found;
}

absl::StatusOr<v1::Payload> SelectPayload(Database& database, int64_t id) {
  v1::Payload payload;
  RETURN_IF_ERROR(database.Query(
      "SELECT payload FROM payloads WHERE submission_id = ?", {id}, [&](const Database::Row& row) {
        return payload.ParseFromString(row.Bytes(0)) ? absl::OkStatus() : Damaged(id);
      }));
  return payload;
}

absl::StatusOr<std::optional<v1::Submission>> SelectRequest(Database& database,
                                                            std::string_view request_id,
                                                            std::string_view fingerprint) {
  std::optional<v1::Submission> first;
  RETURN_IF_ERROR(database.Query(
      "SELECT id, record, request_fingerprint FROM whole_submissions WHERE request_id = ?",
      {request_id}, [&](const Database::Row& row) {
        ASSIGN_OR_RETURN(first, ReadSubmission(row));
        if (row.Bytes(2) == fingerprint) return absl::OkStatus();
        return absl::AlreadyExistsError(absl::StrCat("the request id ", Quote(request_id),
                                                     " was used for other work, ", first->name()));
      }));
  return first;
}

}  // namespace assay
