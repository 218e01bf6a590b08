#include "server/records/rows.h"

#include <algorithm>
#include <csignal>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/records/callbacks.h"
#include "server/records/changes.h"
#include "server/status/status.h"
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

// See v1::NearLimitSubmission.
bool IsNearLimit(const v1::ProgramResult& program) {
  const double share = absl::FDivDuration(FromProto(program.scaled_cpu_time()),
                                          FromProto(program.limits().cpu_time()));
  const auto was_stopped = [](const v1::TestResult& test) {
    return test.execution().signal() == SIGKILL;
  };
  return program.time_uncertain() ||
         (share >= 0.8 && share <= 1.25 && std::ranges::none_of(program.tests(), was_stopped));
}

absl::Status Damaged(int64_t id) {
  return absl::DataLossError(absl::StrCat("the record of ", SubmissionName(id), " is damaged"));
}

absl::StatusOr<int64_t> InsertRow(Database& database, const NewRecord& record, int64_t now_us) {
  const v1::Submission& submission = record.submission;
  return database.Insert(
      "INSERT INTO submissions (problem, verdict, create_time_us, caller, contestant, request_id, "
      "request_fingerprint, reference_ns, check_ns, record) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
      {submission.problem(), int64_t{submission.verdict()}, now_us, submission.caller(),
       TextOrNull(submission.contestant()), TextOrNull(submission.request_id()),
       TextOrNull(record.fingerprint),
       NanosecondsOrNull(submission.has_reference_time(), submission.reference_time()),
       NanosecondsOrNull(submission.has_check_time(), submission.check_time()),
       Database::Blob{submission.SerializeAsString()}});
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

void ClearRunOutputs(v1::ProgramResult& program) {
  if (!program.has_run()) return;
  program.mutable_run()->clear_output();
  program.mutable_run()->clear_errors();
  program.mutable_run()->clear_files();
}

v1::Submission Summary(v1::Submission submission) {
  if (submission.has_program()) submission.mutable_program()->clear_groups();
  return SummaryWithGroups(std::move(submission));
}

v1::Submission SummaryWithGroups(v1::Submission submission) {
  if (!submission.has_program()) return submission;
  v1::ProgramResult& program = *submission.mutable_program();
  program.clear_tests();
  program.clear_invalid_tests();
  ClearRunOutputs(program);
  if (program.has_compilation()) {
    program.mutable_compilation()->clear_output();
    program.mutable_compilation()->clear_full_output();
  }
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
  result.set_caller(record.caller());
  result.set_contestant(record.contestant());
  result.set_request_id(record.request_id());
  *result.mutable_create_time() = record.create_time();
  *result.mutable_labels() = record.labels();
  result.set_samples_only(record.samples_only());
  return result;
}

bool HasEnded(const v1::Submission& submission) {
  return submission.state() != v1::Submission::STATE_QUEUED &&
         submission.state() != v1::Submission::STATE_RUNNING;
}

v1::Payload::Source WorkOf(const v1::Submission& record) {
  v1::Payload::Source work = record.payload().source();
  work.mutable_program()->set_language(record.program().language());
  return work;
}

absl::StatusOr<Inserted> InsertOnce(Database& database, NewRecord& record, int64_t now_us) {
  v1::Submission& submission = record.submission;
  *submission.mutable_create_time() = ToProto(absl::FromUnixMicros(now_us));
  if (HasEnded(submission)) *submission.mutable_finish_time() = submission.create_time();
  int64_t id = 0;
  // It goes round again if a retry of the same request has just won a race.
  while (id == 0) {
    if (!submission.request_id().empty()) {
      ASSIGN_OR_RETURN(std::optional<v1::Submission> first, SelectRequest(database, record));
      if (first) return Inserted{.submission = *std::move(first)};
    }
    ASSIGN_OR_RETURN(id, InsertRow(database, record, now_us));
  }
  submission.set_name(SubmissionName(id));
  if (submission.has_program()) RETURN_IF_ERROR(UpdateSubmission(database, id, submission));
  RETURN_IF_ERROR(database.Run(
      "INSERT INTO payloads VALUES ($1, $2, $3)",
      {id, Database::Blob{record.payload},
       TextOrNull(record.has_definition ? submission.problem_revision() : std::string_view())}));
  for (const auto& [name, value] : submission.labels()) {
    RETURN_IF_ERROR(
        database.Run("INSERT INTO labels VALUES ($1, $2, $3, $4)", {id, name, value, now_us}));
  }
  if (!record.callback_url.empty()) RETURN_IF_ERROR(AddCallback(database, id, record.callback_url));
  const auto kind = HasEnded(submission) ? v1::Change::KIND_FINISHED : v1::Change::KIND_QUEUED;
  RETURN_IF_ERROR(AppendChange(database, id, {.kind = kind, .record = submission}));
  return Inserted{.submission = std::move(submission), .new_id = id};
}

absl::Status UpdateSubmission(Database& database, int64_t id, const v1::Submission& submission) {
  // Only finished work on a problem's usual inputs belongs in its timings.
  const bool is_timed = submission.state() == v1::Submission::STATE_DONE &&
                        !submission.has_stress() && !submission.samples_only();
  const bool is_accepted =
      submission.verdict() == v1::VERDICT_ACCEPTED && !submission.samples_only();
  const v1::ProgramResult& program = submission.program();
  RETURN_IF_ERROR(database.Run(
      "UPDATE submissions SET verdict = $1, reference_ns = $2, check_ns = $3, language = $4, "
      "contestant_ns = $5, record = $6, near_limit = $8, scaled_ns = $9 WHERE id = $7",
      {int64_t{submission.verdict()},
       NanosecondsOrNull(is_timed && submission.has_reference_time(), submission.reference_time()),
       NanosecondsOrNull(is_timed && submission.has_check_time(), submission.check_time()),
       TextOrNull(program.language()),
       NanosecondsOrNull(is_accepted && program.has_cpu_time(), program.cpu_time()),
       Database::Blob{Summary(submission).SerializeAsString()}, id,
       is_timed && IsNearLimit(program) ? Database::Value(int64_t{1}) : nullptr,
       NanosecondsOrNull(is_accepted && program.has_scaled_cpu_time(),
                         program.scaled_cpu_time())}));
  if (!submission.has_program()) return absl::OkStatus();
  return database.Run(
      "INSERT INTO details VALUES ($1, $2) ON CONFLICT (submission_id) DO UPDATE SET record = $2",
      {id, Database::Blob{submission.SerializeAsString()}});
}

absl::Status LockSubmission(Database& database, int64_t id) {
  return database.Run("SELECT id FROM submissions WHERE id = $1 FOR UPDATE", {id});
}

absl::Status SetFinishTime(Database& database, v1::Submission& submission) {
  ASSIGN_OR_RETURN(const int64_t now_us, database.SelectInt("SELECT now_us()"));
  *submission.mutable_finish_time() = ToProto(absl::FromUnixMicros(now_us));
  return absl::OkStatus();
}

absl::Status ReplaceResult(Database& database, int64_t id, const v1::Submission& before,
                           v1::Submission& after) {
  RETURN_IF_ERROR(
      database.Run("INSERT INTO earlier_results (submission_id, record) "
                   "SELECT id, record FROM whole_submissions WHERE id = $1",
                   {id}));
  RETURN_IF_ERROR(SetFinishTime(database, after));
  RETURN_IF_ERROR(UpdateSubmission(database, id, after));
  RETURN_IF_ERROR(KeepDefinition(database, id, after.problem_revision()));
  return AppendChange(database, id,
                      {.kind = v1::Change::KIND_REJUDGED, .record = after, .previous = &before});
}

absl::Status KeepDefinition(Database& database, int64_t id, std::string_view revision) {
  return database.Run(
      "UPDATE payloads SET definition = $2 WHERE submission_id = $1 AND definition <> $2",
      {id, revision});
}

absl::Status PayloadPrunedError(std::string_view name) {
  return absl::FailedPreconditionError(
      absl::StrCat("the payload of ", name, " was deleted for its age"));
}

absl::Status AddEarlierResults(Database& database, int64_t id, v1::Submission& submission) {
  return database.Query(
      "SELECT submission_id, record FROM earlier_results WHERE submission_id = $1 ORDER BY rowid",
      {id}, [&](const Database::Row& row) {
        ASSIGN_OR_RETURN(*submission.add_earlier_results(), ReadSubmission(row));
        return absl::OkStatus();
      });
}

absl::StatusOr<v1::Submission> SelectSubmission(Database& database, int64_t id) {
  absl::StatusOr<v1::Submission> found = absl::NotFoundError("there is no " + SubmissionName(id));
  RETURN_IF_ERROR(database.Query("SELECT id, record FROM whole_submissions WHERE id = $1", {id},
                                 [&](const Database::Row& row) {
                                   found = ReadSubmission(row);
                                   return absl::OkStatus();
                                 }));
  return found;
}

absl::Status AddPayload(Database& database, int64_t id, v1::Submission& submission) {
  RETURN_IF_ERROR(database.Query(
      "SELECT payload FROM payloads WHERE submission_id = $1 AND length(payload) > 0", {id},
      [&](const Database::Row& row) {
        return submission.mutable_payload()->ParseFromString(row.Bytes(0)) ? absl::OkStatus()
                                                                           : Damaged(id);
      }));
  submission.set_payload_pruned(!submission.has_payload());
  return absl::OkStatus();
}

absl::StatusOr<std::optional<v1::Submission>> SelectRequest(Database& database,
                                                            const NewRecord& record) {
  const std::string& request_id = record.submission.request_id();
  std::optional<v1::Submission> first;
  RETURN_IF_ERROR(database.Query(
      "SELECT id, record, request_fingerprint FROM whole_submissions "
      "WHERE request_id = $1 AND caller = $2",
      {request_id, record.submission.caller()}, [&](const Database::Row& row) {
        ASSIGN_OR_RETURN(first, ReadSubmission(row));
        if (row.Bytes(2) == record.fingerprint) return absl::OkStatus();
        return absl::AlreadyExistsError(absl::StrCat("the request id ", Quote(request_id),
                                                     " was used for other work, ", first->name()));
      }));
  return first;
}

}  // namespace assay
