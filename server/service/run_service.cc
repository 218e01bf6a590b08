#include "server/service/run_service.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "server/judging/run_request.h"
#include "server/service/limits.h"
#include "server/service/tasks.h"
#include "server/task/id.h"
#include "server/wire/serialise.h"
#include "server/wire/time.h"

namespace assay {

absl::Status CheckRunAllowed(const Caller& caller, const v1::RunProgramRequest& request) {
  const absl::Duration cpu_time = FromProto(request.limits().cpu_time());
  if (cpu_time > absl::Seconds(10) || request.limits().memory_bytes() > 1024 * kMiB) {
    return RequireTrusted(caller, "more than 10 s or 1 GiB");
  }
  const v1::RunOptions& options = request.options();
  // Without a limit of its own, a run may last for twice those 10 s and one more.
  const absl::Duration each =
      options.has_wall_time() ? FromProto(options.wall_time()) : absl::Seconds(21);
  if (each * std::max(1, options.run_count()) > absl::Seconds(200) || options.processes() > 128) {
    return RequireTrusted(caller, "more than 128 processes, or 200 s on the wall clock in all,");
  }
  return absl::OkStatus();
}

absl::Status RunService::Run(const v1::RunProgramRequest& request, const CallPtr& call) const {
  RETURN_IF_ERROR(CheckLabel("contestant", request.contestant()));
  RETURN_IF_ERROR(CheckRunAllowed(call->caller(), request));
  JobCalls::Request job = {.owner = OwnerOf(call->caller(), request.contestant()),
                           .stop = call->stop()};
  ASSIGN_OR_RETURN(job.priority, QueuePriority(request.priority()));
  ASSIGN_OR_RETURN(const TaskPtr task,
                   request.problem().empty()
                       ? TaskWithoutProblem()
                       : FindProblem(parts_, call->caller(), request.problem(), job.stop));
  // The output of a run would show what the harness keeps from contestants.
  if (task->description.has_harness())
    RETURN_IF_ERROR(RequireTrusted(call->caller(), "a run with a problem's harness"));
  RETURN_IF_ERROR(CheckRunRequest(*task, request));
  *job.work.mutable_run() = request;
  job.done = [call](absl::StatusOr<JobReply> reply) {
    if (reply.ok()) call->Send(ShownTo(call->caller(), std::move(*reply->mutable_run())));
    call->Finish(reply.status());
  };
  return parts_.jobs.Start(*task, std::move(job));
}

absl::Status RunService::Hack(const v1::HackRequest& request, const CallPtr& call) const {
  ASSIGN_OR_RETURN(const v1::Submission target,
                   parts_.records.GetWithPayload(request.submission()));
  if (!target.payload().has_source()) {
    return absl::FailedPreconditionError(target.name() + " is an output, not a program");
  }
  if (target.program().language().empty()) {
    return absl::FailedPreconditionError(target.name() + " is a set of answers, not a program");
  }
  if (target.problem() == kDefinitionId || target.problem() == kRunId) {
    return absl::FailedPreconditionError(
        absl::StrCat(target.problem() == kRunId ? "a run" : "a definition",
                     " has no validator to say whether an input is fair"));
  }
  JobCalls::Request job = {.owner = call->caller().name, .stop = call->stop()};
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(target.problem(), job.stop));
  *job.work.mutable_hack()->mutable_program() = WorkOf(target).program();
  job.work.mutable_hack()->set_input(request.input());
  job.done = [call](const absl::StatusOr<JobReply>& reply) {
    if (reply.ok()) call->Send(reply->hack());
    call->Finish(reply.status());
  };
  return parts_.jobs.Start(*task, std::move(job));
}

absl::Status RunService::Verify(const v1::VerifyProblemRequest& request,
                                const CallPtr& call) const {
  JobCalls::Request job = {.owner = call->caller().name, .stop = call->stop()};
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(request.problem(), job.stop));
  *job.work.mutable_verify() = request;
  job.priority = Priority::kStress;
  job.progress = [call](const JobReply& news) {
    if (!call->IsBacklogged()) call->Send(news.verification());
  };
  job.done = [call](const absl::StatusOr<JobReply>& reply) {
    if (reply.ok()) call->Send(reply->verification());
    call->Finish(reply.status());
  };
  return parts_.jobs.Start(*task, std::move(job));
}

absl::Status RunService::Stress(const v1::StressRequest& request, const CallPtr& call) const {
  RETURN_IF_ERROR(CheckLabel("contestant", request.contestant()));
  absl::Cleanup uncount = [this] { --stress_runs_; };
  if (++stress_runs_ > kMaxStressRuns) {
    return LimitError(
        absl::StrCat(kMaxStressRuns, " stress runs are in progress; try again later"));
  }
  JobCalls::Request job = {.owner = OwnerOf(call->caller(), request.contestant()),
                           .priority = Priority::kStress,
                           .stop = call->stop()};
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(request.problem(), job.stop));
  *job.work.mutable_stress() = request;
  job.progress = [call](const JobReply& news) {
    v1::StressEvent event;
    *event.mutable_progress() = news.progress();
    if (!call->IsBacklogged()) call->Send(event);
  };
  job.done = [this, &request, call](const absl::StatusOr<JobReply>& reply) {
    --stress_runs_;
    call->FinishWith(RecordStress(request, call->caller(), reply));
  };
  RETURN_IF_ERROR(parts_.jobs.Start(*task, std::move(job)));
  std::move(uncount).Cancel();
  return absl::OkStatus();
}

absl::StatusOr<v1::StressEvent> RunService::RecordStress(
    const v1::StressRequest& request, const Caller& caller,
    const absl::StatusOr<JobReply>& reply) const {
  RETURN_IF_ERROR(reply.status());
  v1::Payload payload;
  *payload.mutable_source()->mutable_program() = request.program();
  NewRecord record = {.submission = reply->submission(), .payload = SerialiseStably(payload)};
  record.submission.set_caller(caller.name);
  record.submission.set_contestant(request.contestant());
  v1::StressEvent event;
  ASSIGN_OR_RETURN(*event.mutable_submission(), parts_.records.Insert({std::move(record)}).front());
  parts_.metrics.CountVerdict(event.submission());
  return event;
}

}  // namespace assay
