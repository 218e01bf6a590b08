#include "server/worker/job_attempt.h"

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "server/wire/error.h"
#include "server/worker/outage.h"

namespace assay {

// A report has every result so far. Pausing for this long for each of them keeps the cost of all
// reports in proportion to the job's length.
constexpr absl::Duration kReportPausePerTest = absl::Microseconds(500);

absl::StatusOr<JobReply> JobAttempt::Run(
    absl::FunctionRef<absl::Status(const StopToken&)> await_turn, SlotShares& shares) {
  if (job_.attempt == 1) parts_.metrics.CountWait(NameOf(job_.priority), job_.waited);
  const absl::Cleanup count = [this, start = absl::Now()] {
    parts_.metrics.CountJob(NameOf(job_.priority), absl::Now() - start);
  };
  ASSIGN_OR_RETURN(const JobRequest request,
                   RetryDuringOutage([&] { return parts_.queue.RequestOf(job_); }, stop_));
  ASSIGN_OR_RETURN(const TaskPtr task, RetryDuringOutage([&] { return FindTask(request); }, stop_));
  const auto edit_progress = [this](absl::FunctionRef<void(JobReply&)> edit) {
    if (job_.is_rejudge()) return;  // Nobody watches those.
    const absl::MutexLock lock(mutex_);
    edit(progress_);
    has_news_ = true;
  };
  RETURN_IF_ERROR(await_turn(stop_));
  shares.spare.Take();
  const absl::Cleanup give_back = [&] { shares.spare.GiveBack(); };
  return DoJob(*task, request, parts_.host, shares, edit_progress, stop_);
}

absl::StatusOr<TaskPtr> JobAttempt::FindTask(const JobRequest& request) {
  if ((request.has_run() && request.problem().empty()) || request.rejudge().has_run())
    return TaskWithoutProblem();
  absl::StatusOr<TaskPtr> task =
      parts_.revisions.Find(request.problem(), request.problem_revision(), stop_);
  // A plugin's copy may not work without the files beside it. The result names the revision used.
  if (parts_.is_only_host && IsFault(Fault::kHostSetup, task.status())) {
    if (auto current = parts_.catalog.Find(request.problem(), stop_); current.ok()) return current;
  }
  // The job was accepted, so a problem that is unknown here may be known elsewhere.
  return IsFault(Fault::kCaller, task.status()) ? WithFault(Fault::kHostSetup, task.status())
                                                : task;
}

template <typename Write>
auto JobAttempt::Persist(Write write) const -> decltype(write()) {
  while (true) {
    auto written = write();
    if (written.ok()) return written;
    LogDelay(written.status());
    // If this process ends first, another takes the job over.
    if (ending_.WaitForNotificationWithTimeout(absl::Seconds(1))) return written;
  }
}

void JobAttempt::Finish(const absl::StatusOr<JobReply>& result) {
  JobReply failure;
  if (!result.ok()) *failure.mutable_error() = ToProto(result.status());
  const JobReply& last = result.ok() ? *result : failure;
  if (Persist([&] { return parts_.queue.Report(job_, last, /*is_last=*/true); }).value_or(false)) {
    LogEnding(result);
  }
}

void JobAttempt::PutBack(const absl::Status& error) {
  const auto released = Persist([&] { return parts_.queue.Release(job_, error); });
  if (released.ok() && *released == JobQueue::Released::kFailed) LogEnding(error);
}

void JobAttempt::CheckIn() {
  std::optional<JobReply> news;
  {
    const absl::MutexLock lock(mutex_);
    if (has_news_ && absl::Now() >= next_report_) {
      news = progress_;
      has_news_ = false;
      next_report_ =
          absl::Now() + (kReportPausePerTest * news->submission().program().tests_size());
    }
  }
  const absl::StatusOr<bool> held =
      news ? parts_.queue.Report(job_, *news, /*is_last=*/false) : parts_.queue.Renew(job_);
  if (!held.value_or(true)) is_lost_ = true;
}

void JobAttempt::LogDelay(const absl::Status& cause) const {
  parts_.log.Write(Log::Level::kWarning, "judging_delayed",
                   {{.key = "submission", .value = submission_name_},
                    {.key = "error", .value = cause.message()}});
}

void JobAttempt::LogEnding(const absl::StatusOr<JobReply>& result) const {
  const absl::Status& status = result.status();
  if (!status.ok() && (job_.is_submission() || FaultOf(status) != Fault::kCaller)) {
    parts_.metrics.CountFailure("job");
  }
  if (!job_.is_submission()) return;  // Its call has a line in the log.
  if (result.ok() && !job_.is_rejudge()) parts_.metrics.CountVerdict(result->submission());
  const std::string_view verdict =
      result.ok() ? std::string_view(v1::Verdict_Name(result->submission().verdict())) : "";
  parts_.log.Write(result.ok() ? Log::Level::kInfo : Log::Level::kError,
                   job_.is_rejudge() ? "rejudged" : "judged",
                   {{.key = "submission", .value = submission_name_},
                    {.key = "verdict", .value = verdict},
                    {.key = "error", .value = status.message()}});
}

}  // namespace assay
