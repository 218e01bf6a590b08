#include "server/store/jobs.h"

#include <vector>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/status/status.h"
#include "server/store/rows.h"
#include "server/store/sqlite.h"
#include "server/text/escape.h"
namespace assay {
namespace {

absl::StatusOr<int64_t> SelectInt(Database& database, std::string_view sql,
                                  absl::Span<const Database::Value> parameters) {
  int64_t value = 0;
  RETURN_IF_ERROR(database.Query(sql, parameters, [&](const Database::Row& row) {
    value = row.Int(0);
    return absl::OkStatus();
  }));
  return value;
}

// These two give 0 for none.
absl::StatusOr<int64_t> OldestWaiting(Database& database, int64_t audience) {
  return SelectInt(database,
                   "SELECT submission_id FROM jobs WHERE runner = 0 AND audience = ? "
                   "ORDER BY submission_id LIMIT 1",
                   {audience});
}

absl::StatusOr<int64_t> HeldAttempt(Database& database, int64_t id, int64_t runner) {
  return SelectInt(database, "SELECT attempt FROM jobs WHERE submission_id = ? AND runner = ?",
                   {id, runner});
}

// One damaged record must not hold up the queue. Its payload is kept.
absl::StatusOr<v1::Submission> SelectOrBlank(Database& database, int64_t id) {
  absl::StatusOr<v1::Submission> found = SelectSubmission(database, id);
  if (!absl::IsDataLoss(found.status())) return found;
  v1::Submission blank;
  blank.set_state(v1::Submission::STATE_FAILED);
  blank.set_reason(found.status().message());
  return blank;
}

absl::Status Save(Database& database, int64_t id, const v1::Submission& submission) {
  RETURN_IF_ERROR(UpdateSubmission(database, id, submission));
  if (!HasEnded(submission)) return absl::OkStatus();
  return database.Run("DELETE FROM jobs WHERE submission_id = ?", {id});
}

absl::Status End(Database& database, int64_t id, v1::Submission::State state,
                 std::string_view reason) {
  ASSIGN_OR_RETURN(v1::Submission submission, SelectOrBlank(database, id));
  if (HasEnded(submission)) return Save(database, id, submission);
  submission.set_state(state);
  submission.set_reason(Printable(reason));
  return Save(database, id, submission);
}

// Forgets what an earlier attempt found.
absl::Status Restart(Database& database, const Job& job, int64_t runner) {
  ASSIGN_OR_RETURN(const v1::Submission before, SelectOrBlank(database, job.id));
  if (HasEnded(before)) return Save(database, job.id, before);
  v1::Submission after;
  after.set_problem(before.problem());
  after.set_problem_revision(before.problem_revision());
  after.set_state(runner == 0 ? v1::Submission::STATE_QUEUED : v1::Submission::STATE_RUNNING);
  after.mutable_program()->set_language(before.program().language());
  after.mutable_program()->set_attempt(static_cast<int32_t>(job.attempt));
  RETURN_IF_ERROR(UpdateSubmission(database, job.id, WithIdentityOf(before, std::move(after))));
  return database.Run("UPDATE jobs SET runner = ?, attempt = ? WHERE submission_id = ?",
                      {runner, job.attempt, job.id});
}

absl::Status PutBack(Database& database, const Job& job, std::string_view reason) {
  if (reason.empty()) return Restart(database, {.id = job.id, .attempt = job.attempt - 1}, 0);
  if (job.attempt < Jobs::kMaxAttempts) return Restart(database, job, 0);
  return End(database, job.id, v1::Submission::STATE_FAILED,
             absl::StrCat("after ", job.attempt, " attempts: ", reason));
}

struct Orphan {
  Job job;
  bool is_private = false;
};

absl::StatusOr<std::vector<Orphan>> FindOrphans(Database& database, const Presence& presence) {
  std::vector<Orphan> orphans;
  RETURN_IF_ERROR(database.Query(
      "SELECT submission_id, attempt, audience, runner FROM jobs WHERE runner > 0 UNION ALL "
      "SELECT submission_id, attempt, audience, audience FROM jobs WHERE runner = 0 AND audience > "
      "0",
      {}, [&](const Database::Row& row) {
        if (!presence.IsAlive(row.Int(3))) {
          orphans.push_back(
              {.job = {.id = row.Int(0), .attempt = row.Int(1)}, .is_private = row.Int(2) != 0});
        }
        return absl::OkStatus();
      }));
  return orphans;
}

}  // namespace

uint64_t Jobs::Signal::count() {
  const absl::MutexLock lock(mutex_);
  return count_;
}

void Jobs::Signal::Raise() {
  const absl::MutexLock lock(mutex_);
  ++count_;
}

void Jobs::Signal::AwaitAfter(uint64_t count, absl::Duration patience) {
  const absl::MutexLock lock(mutex_);
  const auto raised = [&] { return count_ != count; };
  mutex_.AwaitWithTimeout(absl::Condition(&raised), patience);
}

Jobs::Signal& Jobs::changes(std::string_view name) {
  return changes_[std::hash<std::string_view>()(name) % changes_.size()];
}

absl::StatusOr<std::unique_ptr<Jobs>> Jobs::Open(Store& store, const Options& options) {
  ASSIGN_OR_RETURN(Presence presence, Presence::Announce(store.folder() / "judges.lock"));
  auto jobs = absl::WrapUnique(new Jobs(store, options, std::move(presence)));
  jobs->Sweep().IgnoreError();  // Records stay readable on a full disk.
  return jobs;
}

absl::StatusOr<v1::Submission> Jobs::Enqueue(NewRecord record) {
  absl::StatusOr<v1::Submission> stored;
  RETURN_IF_ERROR(store_.connections().Commit([&](Database& database) {
    ASSIGN_OR_RETURN(const int64_t waiting, SelectInt(database, "SELECT count(*) FROM jobs", {}));
    if (waiting >= options_.max_waiting) {
      stored = absl::ResourceExhaustedError(
          absl::StrCat("the queue is full, with ", waiting, " programs; try again later"));
      return absl::OkStatus();
    }
    stored = InsertOnce(database, record, absl::Now());
    if (!stored.ok())
      return absl::IsAlreadyExists(stored.status()) ? absl::OkStatus() : stored.status();
    if (HasEnded(*stored)) return absl::OkStatus();
    ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(stored->name()));
    return database.Run("INSERT OR IGNORE INTO jobs VALUES (?, ?, 0, 0)", {id, audience()});
  }));
  arrivals_.Raise();
  return stored;
}

absl::StatusOr<std::optional<Job>> Jobs::Claim() {
  {
    ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
    ASSIGN_OR_RETURN(const int64_t id, OldestWaiting(*reader, audience()));
    if (id == 0) return std::nullopt;
  }
  Job job;
  RETURN_IF_ERROR(store_.connections().Commit([&](Database& database) {
    ASSIGN_OR_RETURN(job.id, OldestWaiting(database, audience()));
    if (job.id == 0) return absl::OkStatus();
    ASSIGN_OR_RETURN(job.attempt, HeldAttempt(database, job.id, 0));
    ++job.attempt;
    return Restart(database, job, presence_.id());
  }));
  if (job.id == 0) return std::nullopt;
  changes(SubmissionName(job.id)).Raise();
  return job;
}

absl::StatusOr<v1::Submission> Jobs::Read(const Job& job) {
  return store_.Get(SubmissionName(job.id), v1::SUBMISSION_VIEW_FULL);
}

absl::StatusOr<bool> Jobs::Holds(const Job& job) {
  ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
  ASSIGN_OR_RETURN(const int64_t attempt, HeldAttempt(*reader, job.id, presence_.id()));
  return attempt == job.attempt;
}

absl::Status Jobs::ChangeIfHeld(const Job& job, Connections::Change change) {
  RETURN_IF_ERROR(store_.connections().Commit([&](Database& database) {
    ASSIGN_OR_RETURN(const int64_t attempt, HeldAttempt(database, job.id, presence_.id()));
    return attempt == job.attempt ? change(database) : absl::OkStatus();
  }));
  changes(SubmissionName(job.id)).Raise();
  return absl::OkStatus();
}

absl::Status Jobs::Report(const Job& job, const v1::Submission& result) {
  return ChangeIfHeld(job, [&](Database& database) {
    ASSIGN_OR_RETURN(const v1::Submission before, SelectOrBlank(database, job.id));
    v1::Submission after = WithIdentityOf(before, result);
    after.mutable_program()->set_attempt(static_cast<int32_t>(job.attempt));
    return Save(database, job.id, after);
  });
}

absl::Status Jobs::Release(const Job& job, std::string_view reason) {
  return ChangeIfHeld(job, [&](Database& database) { return PutBack(database, job, reason); });
}

absl::StatusOr<v1::Submission> Jobs::Cancel(std::string_view name) {
  ASSIGN_OR_RETURN(v1::Submission before, store_.Get(name));
  if (HasEnded(before)) return before;
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(name));
  RETURN_IF_ERROR(store_.connections().Commit(
      [&](Database& database) { return End(database, id, v1::Submission::STATE_CANCELLED, ""); }));
  changes(name).Raise();
  return store_.Get(name);
}

absl::Status Jobs::Sweep() {
  {
    ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
    ASSIGN_OR_RETURN(const std::vector<Orphan> orphans, FindOrphans(*reader, presence_));
    if (orphans.empty()) return absl::OkStatus();
  }
  return store_.connections().Commit([&](Database& database) {
    ASSIGN_OR_RETURN(const std::vector<Orphan> orphans, FindOrphans(database, presence_));
    for (const auto& [job, is_private] : orphans) {
      RETURN_IF_ERROR(is_private ? End(database, job.id, v1::Submission::STATE_CANCELLED,
                                       "the command that was judging it ended")
                                 : PutBack(database, job, "its judge died"));
    }
    return absl::OkStatus();
  });
}

}  // namespace assay
