#include "server/store/jobs.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/status/status.h"
#include "server/text/escape.h"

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

absl::Status Save(Database& database, const Job& job, const v1::Submission& submission) {
  RETURN_IF_ERROR(UpdateSubmission(database, job.submission_id, submission));
  return HasEnded(submission) ? DeleteJob(database, job) : absl::OkStatus();
}

absl::Status End(Database& database, const Job& job, v1::Submission::State state,
                 std::string_view reason) {
  if (job.submission_id == 0) {
    RETURN_IF_ERROR(database.Run("UPDATE errands SET ended = 1, failure = $2 WHERE job_id = $1",
                                 {job.id, Printable(reason)}));
    return DeleteJob(database, job);
  }
  ASSIGN_OR_RETURN(v1::Submission submission, SelectOrBlank(database, job.submission_id));
  if (!HasEnded(submission)) {
    submission.set_state(state);
    submission.set_reason(Printable(reason));
  }
  return Save(database, job, submission);
}

// Forgets what an earlier attempt found.
absl::Status Restart(Database& database, const Job& job, v1::Submission::State state) {
  if (job.submission_id == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const v1::Submission before, SelectOrBlank(database, job.submission_id));
  if (HasEnded(before)) return Save(database, job, before);
  v1::Submission after;
  after.set_problem(before.problem());
  after.set_problem_revision(before.problem_revision());
  after.set_state(state);
  after.mutable_program()->set_language(before.program().language());
  after.mutable_program()->set_attempt(
      static_cast<int32_t>(job.failures + (state == v1::Submission::STATE_RUNNING ? 1 : 0)));
  return Save(database, job, WithIdentityOf(before, std::move(after)));
}

absl::Status PutBack(Database& database, Job job, std::string_view reason) {
  if (!reason.empty() && ++job.failures >= Jobs::kMaxAttempts) {
    return End(database, job, v1::Submission::STATE_FAILED,
               absl::StrCat("after ", job.failures, " attempts: ", reason));
  }
  RETURN_IF_ERROR(FreeJob(database, job));
  return Restart(database, job, v1::Submission::STATE_QUEUED);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Jobs>> Jobs::Open(Store& store, const Options& options) {
  auto jobs = absl::WrapUnique(new Jobs(store, options));
  jobs->runner_ = {.id = 1, .lease = options.lease};
  if (store.is_shared()) {
    ASSIGN_OR_RETURN(jobs->bell_, Bell::Across(store.options().database_url));
    return jobs;
  }
  jobs->bell_ = std::make_unique<Bell>();
  ASSIGN_OR_RETURN(jobs->presence_, Presence::Announce(store.folder() / "judges.lock"));
  jobs->runner_.id = jobs->presence_->id();
  if (options.is_private) jobs->runner_.audience = jobs->runner_.id;
  jobs->Sweep().IgnoreError();  // Records stay readable on a full disk.
  return jobs;
}

absl::Status Jobs::AwaitRing(int64_t topic, uint64_t rings, const StopToken& stop) {
  const absl::Time end = absl::Now() + patience();
  while (!bell_->AwaitAfter(topic, rings, absl::Milliseconds(250)) && absl::Now() < end) {
    RETURN_IF_ERROR(stop.Check());
  }
  return stop.Check();
}

absl::Status Jobs::Admit(const Ticket& ticket) {
  ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
  return limit_.Admit(*reader, ticket);
}

absl::StatusOr<v1::Submission> Jobs::Enqueue(NewRecord record) {
  const Ticket ticket = {
      .caller = ShareOf(record.submission.caller(), record.submission.contestant()),
      .language = record.submission.program().language()};
  RETURN_IF_ERROR(Admit(ticket));
  absl::StatusOr<Inserted> stored;
  RETURN_IF_ERROR(store_.connections().Commit([&](Database& database) {
    ASSIGN_OR_RETURN(const int64_t now, database.SelectInt("SELECT now_us()"));
    stored = InsertOnce(database, record, now);
    if (absl::IsAlreadyExists(stored.status())) return absl::OkStatus();
    if (!stored.ok() || stored->new_id == 0) return stored.status();
    return AddJob(database, ticket, stored->new_id, runner_.audience).status();
  }));
  RETURN_IF_ERROR(stored.status());
  bell_->Ring(Bell::kArrivals);
  return std::move(stored->submission);
}

absl::Status Jobs::Cancel(std::string_view name) {
  Job job;
  ASSIGN_OR_RETURN(job.submission_id, ParseSubmissionName(name));
  RETURN_IF_ERROR(store_.connections().Commit([&](Database& database) {
    // Whoever changes a queued submission locks its job first.
    ASSIGN_OR_RETURN(job.id,
                     database.SelectInt("SELECT id FROM jobs WHERE submission_id = $1 FOR UPDATE",
                                        {job.submission_id}));
    return job.id == 0 ? absl::OkStatus() : End(database, job, v1::Submission::STATE_CANCELLED, "");
  }));
  RingFor(job);
  return absl::OkStatus();
}

absl::StatusOr<std::optional<Job>> Jobs::Claim(std::span<const std::string> languages,
                                               Priority lowest) {
  std::vector<std::string> lanes;
  {
    ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
    ASSIGN_OR_RETURN(lanes, WaitingLanes(*reader, runner_, languages, lowest));
  }
  std::optional<Job> job;
  for (auto lane = lanes.begin(); !job && lane != lanes.end(); ++lane) {
    RETURN_IF_ERROR(store_.connections().Commit([&](Database& database) {
      ASSIGN_OR_RETURN(job, TakeJob(database, runner_, *lane, lowest));
      return job ? Restart(database, *job, v1::Submission::STATE_RUNNING) : absl::OkStatus();
    }));
  }
  if (job) RingFor(*job);
  return job;
}

absl::StatusOr<bool> Jobs::Renew(const Job& job) {
  ASSIGN_OR_RETURN(const auto database, store_.connections().Reader());
  return HoldJob(*database, runner_, job);
}

absl::StatusOr<bool> Jobs::ChangeIfHeld(const Job& job, Connections::Change change) {
  bool held = false;
  RETURN_IF_ERROR(store_.connections().Commit([&](Database& database) {
    ASSIGN_OR_RETURN(held, HoldJob(database, runner_, job));
    return held ? change(database) : absl::OkStatus();
  }));
  if (held) RingFor(job);
  return held;
}

absl::StatusOr<bool> Jobs::Report(const Job& job, const v1::Submission& result) {
  return ChangeIfHeld(job, [&](Database& database) {
    ASSIGN_OR_RETURN(const v1::Submission before, SelectOrBlank(database, job.submission_id));
    v1::Submission after = WithIdentityOf(before, result);
    after.mutable_program()->set_attempt(static_cast<int32_t>(job.failures + 1));
    return Save(database, job, after);
  });
}

absl::StatusOr<bool> Jobs::Release(const Job& job, std::string_view reason) {
  const absl::Cleanup ring = [this] { bell_->Ring(Bell::kArrivals); };
  return ChangeIfHeld(job, [&](Database& database) { return PutBack(database, job, reason); });
}

absl::StatusOr<std::vector<Orphan>> Jobs::FindOrphans(Database& database) const {
  if (!presence_) return FindExpired(database, runner_.lease);
  return FindAbandoned(database, [&](int64_t runner) { return presence_->IsAlive(runner); });
}

absl::StatusOr<int64_t> Jobs::Sweep() {
  // Nobody could renew a lease while the database was out of reach, so all get a lease's time.
  const bool is_in_grace = absl::Now() < grace_end_;
  const absl::StatusOr<int64_t> swept = is_in_grace ? Ping() : TakeBackOrphans();
  if (!swept.ok() && store_.is_shared()) grace_end_ = absl::Now() + runner_.lease;
  return swept;
}

absl::StatusOr<int64_t> Jobs::Ping() {
  ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
  return reader->SelectInt("SELECT 0");
}

absl::StatusOr<int64_t> Jobs::TakeBackOrphans() {
  RETURN_IF_ERROR(DropForgottenErrands());
  std::vector<Orphan> orphans;
  {
    ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
    ASSIGN_OR_RETURN(orphans, FindOrphans(*reader));
    if (orphans.empty()) return 0;
  }
  RETURN_IF_ERROR(store_.connections().Commit([&](Database& database) {
    ASSIGN_OR_RETURN(orphans, FindOrphans(database));
    for (const auto& [job, is_private] : orphans) {
      RETURN_IF_ERROR(is_private ? End(database, job, v1::Submission::STATE_CANCELLED,
                                       "the command that was judging it ended")
                                 : PutBack(database, job, "its judge died"));
    }
    return absl::OkStatus();
  }));
  for (const Orphan& orphan : orphans) RingFor(orphan.job);
  bell_->Ring(Bell::kArrivals);
  return std::ssize(orphans);
}

absl::StatusOr<std::vector<std::string>> Jobs::QueuedProblems() {
  ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
  return reader->SelectAll(
      "SELECT DISTINCT problem FROM jobs JOIN submissions s ON s.id = submission_id", {},
      [](const Database::Row& row) { return std::string(row.Bytes(0)); });
}

absl::StatusOr<std::vector<JobCount>> Jobs::Count() {
  ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
  return CountJobs(*reader);
}

}  // namespace assay
