#include "server/service/job_runner.h"

#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "server/grading/judge_program.h"
#include "server/grading/run_tests.h"
#include "server/os/stop_token.h"
#include "server/problems/problem.h"
#include "server/status/status.h"
#include "server/text/escape.h"
namespace assay {
namespace {

constexpr absl::Duration kPause = absl::Milliseconds(250);

v1::Submission Failed(v1::Submission queued, const absl::Status& status) {
  queued.clear_payload();
  queued.set_state(v1::Submission::STATE_FAILED);
  queued.set_reason(Printable(status.message()));
  return queued;
}

}  // namespace

struct JobRunner::Active {
  Job job;
  std::atomic<bool> lost = false;
  absl::Mutex mutex;
  v1::Submission progress;
  bool has_news = false;
};

JobRunner::JobRunner(Jobs& jobs, Catalog& catalog, Toolchains& toolchains, Log& log)
    : jobs_(jobs),
      catalog_(catalog),
      toolchains_(toolchains),
      log_(log),
      ticker_(absl::Milliseconds(100), [this] { Tick(); }) {
  // One more than there are slots, which keeps them busy while a result is being stored.
  for (int i = 0; i <= toolchains.slots(); ++i) threads_.emplace_back([this] { Work(); });
}

JobRunner::~JobRunner() {
  ending_.Notify();
  jobs_.arrivals().Raise();
}

void JobRunner::Work() {
  for (uint64_t seen = jobs_.arrivals().count(); !ending_.HasBeenNotified();
       seen = jobs_.arrivals().count()) {
    const absl::StatusOr<std::optional<Job>> claimed = jobs_.Claim();
    if (!claimed.ok()) BackOff("", claimed.status(), absl::Seconds(1));
    const std::optional<Job> job = claimed.value_or(std::nullopt);
    if (!job) {
      jobs_.arrivals().AwaitAfter(seen, kPause);
      continue;
    }
    const auto active = std::make_shared<Active>();
    active->job = *job;
    {
      const absl::MutexLock lock(mutex_);
      active_.insert(active);
    }
    Run(active);
    const absl::MutexLock lock(mutex_);
    active_.erase(active);
  }
}

void JobRunner::Run(const std::shared_ptr<Active>& active) {
  const Job& job = active->job;
  const absl::StatusOr<v1::Submission> queued = jobs_.Read(job);
  const absl::StatusOr<v1::Submission> result = queued.ok() ? Judge(*queued, *active) : queued;
  const std::string name = SubmissionName(job.id);
  const auto conclude = [&] {
    if (result.ok()) return jobs_.Report(job, *result);
    if (ending_.HasBeenNotified() || active->lost) return jobs_.Release(job, "");
    if (queued.ok() && !IsTransient(result.status())) {
      return jobs_.Report(job, Failed(*queued, result.status()));
    }
    BackOff(name, result.status(), kPause * (1 << job.attempt));
    // A full disk is not this job's doing, and would fail one after another.
    return jobs_.Release(
        job, absl::IsResourceExhausted(result.status()) ? "" : result.status().message());
  };
  // If this process ends first, the next one takes the job over.
  for (absl::Status stored; !(stored = conclude()).ok() && !ending_.HasBeenNotified();) {
    BackOff(name, stored, absl::Seconds(1));
  }
  if (IsTransient(result.status())) return;
  log_.Write(result.ok() ? Log::Level::kInfo : Log::Level::kError, "judged",
             {{.key = "submission", .value = name},
              {.key = "verdict",
               .value = result.ok() ? std::string_view(v1::Verdict_Name(result->verdict())) : ""},
              {.key = "error", .value = result.status().message()}});
}

void JobRunner::BackOff(std::string_view submission, const absl::Status& trouble,
                        absl::Duration pause) {
  log_.Write(
      Log::Level::kWarning, "judging_delayed",
      {{.key = "submission", .value = submission}, {.key = "error", .value = trouble.message()}});
  ending_.WaitForNotificationWithTimeout(pause);
}

absl::StatusOr<v1::Submission> JobRunner::Judge(const v1::Submission& queued, Active& active) {
  const StopToken stop([&] { return ending_.HasBeenNotified() || active.lost; });
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(queued.problem(), stop));
  const auto compiled = [&](const v1::Submission& submission) {
    const absl::MutexLock lock(active.mutex);
    active.progress = submission;
    active.has_news = true;
  };
  const auto tested = [&](int /*position*/, const v1::TestResult& result) {
    const absl::MutexLock lock(active.mutex);
    AddTestResult(result, active.progress);
    active.has_news = true;
  };
  return JudgeProgram(*problem, toolchains_, WorkOf(queued),
                      {.compiled = compiled, .tested = tested}, stop);
}

void JobRunner::Tick() {
  std::set<std::shared_ptr<Active>> all;
  {
    const absl::MutexLock lock(mutex_);
    all = active_;
  }
  for (const std::shared_ptr<Active>& active : all) {
    std::optional<v1::Submission> news;
    {
      const absl::MutexLock lock(active->mutex);
      if (std::exchange(active->has_news, false)) news = active->progress;
    }
    if (news) jobs_.Report(active->job, *news).IgnoreError();
    if (!jobs_.Holds(active->job).value_or(true)) active->lost = true;
  }
}

}  // namespace assay
