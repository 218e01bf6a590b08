#include "server/queue/rejudge_rows.h"

#include <optional>

#include "server/queue/job_content.h"
#include "server/records/rows.h"

namespace assay {
namespace {

absl::StatusOr<Requeued> MoveToRevision(Database& database, const Job& job,
                                        const v1::Submission& record, const std::string& revision) {
  if (!revision.empty() &&
      (job.is_rejudge() ? job.rejudge_revision : record.problem_revision()) != revision) {
    RETURN_IF_ERROR(FreeJob(database, job));
    RETURN_IF_ERROR(job.is_rejudge()
                        ? database.Run("UPDATE jobs SET rejudge_revision = $2 WHERE id = $1",
                                       {job.id, revision})
                        : ResetProgress(database, job, v1::Submission::STATE_QUEUED, revision));
  }
  return job.is_rejudge() ? Requeued::kJoined : Requeued::kUnfinished;
}

}  // namespace

absl::StatusOr<Requeued> Requeue(Database& database, const RejudgeOrder& order, Placement placement,
                                 absl::FunctionRef<absl::StatusOr<Arrival>()> arrive,
                                 int64_t audience) {
  const int64_t id = order.submission_id;
  // It goes round again if another rejudge has just added a job.
  while (true) {
    ASSIGN_OR_RETURN(const std::optional<LockedJob> locked, LockJobOfSubmission(database, id));
    RETURN_IF_ERROR(LockSubmission(database, id));
    const absl::StatusOr<v1::Submission> record = SelectSubmission(database, id);
    if (absl::IsNotFound(record.status()) || absl::IsDataLoss(record.status()))
      return Requeued::kGone;
    RETURN_IF_ERROR(record.status());
    if (locked) return MoveToRevision(database, locked->job, *record, order.revision);

    ASSIGN_OR_RETURN(
        const int64_t bytes,
        database.SelectInt("SELECT length(payload) FROM payloads WHERE submission_id = $1", {id}));
    if (bytes == 0) return Requeued::kPruned;
    ASSIGN_OR_RETURN(const Arrival arrival, arrive());
    placement.language = record->program().language();
    ASSIGN_OR_RETURN(const int64_t job,
                     AddJob(database, placement, arrival, id, audience,
                            order.revision.empty() ? record->problem_revision() : order.revision));
    if (job != 0) return Requeued::kAdded;
  }
}

}  // namespace assay
