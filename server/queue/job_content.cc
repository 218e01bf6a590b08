#include "server/queue/job_content.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "server/queue/job_rows.h"
#include "server/records/callbacks.h"
#include "server/records/changes.h"
#include "server/records/rows.h"
#include "server/task/id.h"
#include "server/wire/error.h"

namespace assay {
namespace {

// One damaged record must not hold up the queue. Its payload is kept.
absl::StatusOr<v1::Submission> SelectOrBlank(Database& database, int64_t id) {
  absl::StatusOr<v1::Submission> found = SelectSubmission(database, id);
  if (!absl::IsDataLoss(found.status())) return found;
  v1::Submission blank;
  blank.mutable_program();
  blank.set_state(v1::Submission::STATE_FAILED);
  blank.set_reason(found.status().message());
  return blank;
}

// For a change of its state.
absl::Status SaveRecord(Database& database, const Job& job, v1::Submission submission) {
  const bool is_queued = submission.state() == v1::Submission::STATE_QUEUED;
  v1::Change::Kind kind = is_queued ? v1::Change::KIND_QUEUED : v1::Change::KIND_STARTED;
  if (HasEnded(submission)) {
    kind = v1::Change::KIND_FINISHED;
    RETURN_IF_ERROR(SetFinishTime(database, submission));
    RETURN_IF_ERROR(DeleteJob(database, job.id));
    if (submission.problem() == kRunId)
      RETURN_IF_ERROR(MakeCallbackDue(database, job.submission_id));
  }
  RETURN_IF_ERROR(UpdateSubmission(database, job.submission_id, submission));
  return AppendChange(database, job.submission_id, {.kind = kind, .record = submission});
}

absl::Status FailRejudge(Database& database, const Job& job, const v1::Submission& record,
                         const v1::Error& error) {
  RETURN_IF_ERROR(DeleteJob(database, job.id));
  return AppendChange(database, job.submission_id,
                      {.kind = v1::Change::KIND_REJUDGE_FAILED, .record = record, .error = &error});
}

absl::Status SaveCallReply(Database& database, const Job& job, const JobReply& reply,
                           bool is_last) {
  RETURN_IF_ERROR(
      database.Run("UPDATE errands SET reply = $2, ended = $3 WHERE job_id = $1",
                   {job.id, Database::Blob{reply.SerializeAsString()}, int64_t{is_last ? 1 : 0}}));
  return is_last ? DeleteJob(database, job.id) : absl::OkStatus();
}

// `before` without its results.
v1::Submission Unjudged(const v1::Submission& before, v1::Submission::State state,
                        int64_t attempt) {
  v1::Submission after;
  after.set_problem(before.problem());
  after.set_problem_revision(before.problem_revision());
  after.set_state(state);
  after.mutable_program()->set_language(before.program().language());
  after.mutable_program()->set_attempt(static_cast<int32_t>(attempt));
  return WithIdentityOf(before, std::move(after));
}

absl::StatusOr<JobState> ReadCallState(Database& database, int64_t id) {
  absl::StatusOr<JobState> state =
      absl::AbortedError("the call was dropped while this server was out of touch");
  RETURN_IF_ERROR(database.Query("SELECT reply, ended, failure FROM errands WHERE job_id = $1",
                                 {id}, [&](const Database::Row& row) {
                                   state = JobState{.has_ended = row.Int(1) != 0};
                                   // Release 1.0 writes why a job was given up into a column of its
                                   // own.
                                   if (!row.Bytes(2).empty()) {
                                     *state->reply.mutable_error() =
                                         ToProto(absl::InternalError(row.Bytes(2)));
                                   } else if (!state->reply.ParseFromString(row.Bytes(0))) {
                                     return absl::DataLossError("a worker's reply is damaged");
                                   }
                                   return absl::OkStatus();
                                 }));
  return state;
}

}  // namespace

absl::StatusOr<JobRequest> ReadRequest(Database& database, const Job& job) {
  JobRequest request;
  if (job.is_submission()) {
    ASSIGN_OR_RETURN(v1::Submission record, SelectSubmission(database, job.submission_id));
    RETURN_IF_ERROR(AddPayload(database, job.submission_id, record));
    request.set_problem(record.problem());
    request.set_problem_revision(job.is_rejudge() ? job.rejudge_revision
                                                  : record.problem_revision());
    *request.mutable_rejudge() = WorkOf(record);
    return request;
  }
  absl::Status found = absl::CancelledError("its caller has gone");
  RETURN_IF_ERROR(database.Query(
      "SELECT request FROM errands WHERE job_id = $1", {job.id}, [&](const Database::Row& row) {
        found = request.ParseFromString(row.Bytes(0)) ? absl::OkStatus()
                                                      : absl::DataLossError("the job is damaged");
        return absl::OkStatus();
      }));
  RETURN_IF_ERROR(found);
  return request;
}

absl::StatusOr<JobState> ReadState(Database& database, JobKey key) {
  const auto number = static_cast<int64_t>(key);
  if (number < 0) return ReadCallState(database, -number);
  JobState state;
  ASSIGN_OR_RETURN(*state.reply.mutable_submission(), SelectSubmission(database, number));
  state.has_ended = HasEnded(state.reply.submission());
  return state;
}

absl::Status WriteReply(Database& database, const Job& job, const JobReply& reply, bool is_last) {
  if (!job.is_submission()) return SaveCallReply(database, job, reply, is_last);
  ASSIGN_OR_RETURN(const v1::Submission before, SelectOrBlank(database, job.submission_id));
  if (reply.has_error() && job.is_rejudge())
    return FailRejudge(database, job, before, reply.error());
  if (reply.has_error()) {
    v1::Submission failed = Unjudged(before, v1::Submission::STATE_FAILED, job.failures + 1);
    failed.set_reason(reply.error().message());
    return SaveRecord(database, job, failed);
  }
  v1::Submission after = WithIdentityOf(before, reply.submission());
  after.mutable_program()->set_attempt(static_cast<int32_t>(job.failures + 1));
  if (!job.is_rejudge()) {
    return HasEnded(after) ? SaveRecord(database, job, after)
                           : UpdateSubmission(database, job.submission_id, after);
  }
  if (!is_last) return absl::OkStatus();
  RETURN_IF_ERROR(DeleteJob(database, job.id));
  return ReplaceResult(database, job.submission_id, before, after);
}

absl::Status EndJob(Database& database, const Job& job, v1::Submission::State state,
                    const absl::Status& error) {
  JobReply reply;
  *reply.mutable_error() = ToProto(error);
  if (!job.is_submission()) return SaveCallReply(database, job, reply, /*is_last=*/true);
  ASSIGN_OR_RETURN(v1::Submission submission, SelectOrBlank(database, job.submission_id));
  if (job.is_rejudge()) return FailRejudge(database, job, submission, reply.error());
  if (!HasEnded(submission)) {
    submission.set_state(state);
    submission.set_reason(reply.error().message());
  }
  return SaveRecord(database, job, submission);
}

absl::Status ResetProgress(Database& database, const Job& job, v1::Submission::State state,
                           std::string_view revision) {
  if (!job.is_submission() || job.is_rejudge()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const v1::Submission before, SelectOrBlank(database, job.submission_id));
  if (HasEnded(before)) return SaveRecord(database, job, before);
  v1::Submission after =
      Unjudged(before, state, job.failures + (state == v1::Submission::STATE_RUNNING ? 1 : 0));
  if (!revision.empty()) {
    after.set_problem_revision(revision);
    RETURN_IF_ERROR(KeepDefinition(database, job.submission_id, revision));
  }
  return SaveRecord(database, job, after);
}

}  // namespace assay
