#include "server/service/assignment.h"

#include <optional>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "server/grading/judge_program.h"
#include "server/grading/run_tests.h"
#include "server/service/outage.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/error.h"

namespace assay {
namespace {

v1::Submission Failed(v1::Submission queued, const absl::Status& status) {
  queued.clear_payload();
  queued.set_state(v1::Submission::STATE_FAILED);
  queued.set_reason(Printable(status.message()));
  return queued;
}

}  // namespace

void LogDelay(Log& log, std::string_view submission, const absl::Status& trouble) {
  log.Write(
      Log::Level::kWarning, "judging_delayed",
      {{.key = "submission", .value = submission}, {.key = "error", .value = trouble.message()}});
}

void Assignment::Run() {
  if (job_.attempt == 1) parts_.metrics.CountWait(NameOf(job_.priority), job_.waited);
  const absl::Time start = absl::Now();
  job_.submission_id == 0 ? RunErrand() : RunSubmission();
  parts_.metrics.CountJob(NameOf(job_.priority), absl::Now() - start);
}

void Assignment::RunSubmission() {
  const absl::StatusOr<v1::Submission> queued =
      OutlastOutage([&] { return parts_.store.Get(name_, v1::SUBMISSION_VIEW_FULL); }, stop_);
  if (!queued.ok()) return PutBack(queued.status());
  const auto problem = FindProblem(queued->problem(), queued->problem_revision());
  const absl::StatusOr<v1::Submission> result =
      problem.ok() ? Judge(**problem, *queued) : problem.status();
  const absl::Status& status = result.status();
  // Another worker may have the language or the library that this one lacks.
  const bool may_be_this_host =
      parts_.store.is_shared() && (!problem.ok() || absl::IsFailedPrecondition(status));
  if (!result.ok() && (stop_.requested() || IsTransient(status) || may_be_this_host)) {
    return PutBack(status);
  }
  const v1::Submission last = result.ok() ? *result : Failed(*queued, status);
  if (!Persist([&] { return parts_.jobs.Report(job_, last); })) return;
  result.ok() ? parts_.metrics.CountVerdict(last) : parts_.metrics.CountFailure("job");
  parts_.log.Write(
      result.ok() ? Log::Level::kInfo : Log::Level::kError, "judged",
      {{.key = "submission", .value = name_},
       {.key = "verdict",
        .value = result.ok() ? std::string_view(v1::Verdict_Name(last.verdict())) : ""},
       {.key = "error", .value = status.message()}});
}

absl::StatusOr<v1::Submission> Assignment::Judge(Problem& problem, const v1::Submission& queued) {
  const auto compiled = [this](const v1::Submission& submission) {
    const absl::MutexLock lock(mutex_);
    submission_so_far_ = submission;
    has_news_ = true;
  };
  const auto tested = [this](int /*position*/, const v1::TestResult& result) {
    const absl::MutexLock lock(mutex_);
    AddTestResult(result, submission_so_far_);
    has_news_ = true;
  };
  return JudgeProgram(problem, parts_.toolchains, WorkOf(queued),
                      {.compiled = compiled, .tested = tested}, stop_);
}

void Assignment::RunErrand() {
  absl::StatusOr<ErrandReply> reply = DoErrand();
  if (!reply.ok() && stop_.requested()) return PutBack(reply.status());
  if (!reply.ok()) {
    if (absl::IsInternal(reply.status())) parts_.metrics.CountFailure("job");
    const v1::Error error = ToProto(reply.status());
    *reply.emplace().mutable_error() = error;
  }
  const std::string last = reply->SerializeAsString();
  Persist([&] { return parts_.jobs.Reply(job_, last, /*is_last=*/true); });
}

absl::StatusOr<ErrandReply> Assignment::DoErrand() {
  ASSIGN_OR_RETURN(const std::string request,
                   OutlastOutage([&] { return parts_.jobs.ReadErrand(job_); }, stop_));
  Errand errand;
  if (!errand.ParseFromString(request)) return absl::DataLossError("the errand is damaged");
  std::shared_ptr<Problem> problem;
  if (!errand.has_run() || !errand.problem().empty()) {
    ASSIGN_OR_RETURN(problem, FindProblem(errand.problem(), errand.problem_revision()));
  }
  const auto note = [this](const ErrandReply& news) {
    const absl::MutexLock lock(mutex_);
    reply_so_far_ = news;
    has_news_ = true;
  };
  return parts_.errands.Do(problem.get(), errand, note, stop_);
}

absl::StatusOr<std::shared_ptr<Problem>> Assignment::FindProblem(const std::string& id,
                                                                 const std::string& revision) {
  return OutlastOutage([&] { return parts_.revisions.Find(id, revision, stop_); }, stop_);
}

bool Assignment::Persist(Write write) const {
  while (true) {
    const absl::StatusOr<bool> held = write();
    if (held.ok()) return *held;
    LogDelay(parts_.log, name_, held.status());
    // If this process ends first, another takes the job over.
    if (ending_.WaitForNotificationWithTimeout(absl::Seconds(1))) return false;
  }
}

void Assignment::PutBack(const absl::Status& trouble) const {
  const bool was_stopped = stop_.requested();
  // A full disk is not this job's doing, and would fail one after another.
  const bool counts = !was_stopped && !absl::IsResourceExhausted(trouble);
  const bool is_last = counts && job_.failures + 1 == Jobs::kMaxAttempts;
  if (!was_stopped) LogDelay(parts_.log, name_, trouble);
  // The pause also keeps a faulty worker from running through the queue.
  if (!was_stopped && !is_last)
    ending_.WaitForNotificationWithTimeout(absl::Milliseconds(500) * (1 << job_.failures));
  const bool held =
      Persist([&] { return parts_.jobs.Release(job_, counts ? trouble.message() : ""); });
  if (held && is_last) parts_.metrics.CountFailure("job");
}

void Assignment::CheckIn() {
  std::optional<v1::Submission> submission;
  std::optional<std::string> reply;
  {
    const absl::MutexLock lock(mutex_);
    if (has_news_ && job_.submission_id != 0) submission = submission_so_far_;
    if (has_news_ && job_.submission_id == 0) reply = reply_so_far_.SerializeAsString();
    has_news_ = false;
  }
  const auto write = [&] {
    if (submission) return parts_.jobs.Report(job_, *submission);
    return reply ? parts_.jobs.Reply(job_, *reply, /*is_last=*/false) : parts_.jobs.Renew(job_);
  };
  if (!write().value_or(true)) is_lost_ = true;
}

}  // namespace assay
