#include "server/service/submission_service.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "server/judging/judge_program.h"
#include "server/judging/recorded_run.h"
#include "server/judging/run_request.h"
#include "server/service/record_service.h"
#include "server/service/retries.h"
#include "server/service/run_service.h"
#include "server/service/submission_events.h"
#include "server/service/tasks.h"
#include "server/task/id.h"
#include "server/task/limits.h"
#include "server/wire/serialise.h"

namespace assay {
namespace {

absl::Status CheckCreation(const v1::CreateSubmissionRequest& request, const Caller& caller) {
  if (request.run_all_tests()) RETURN_IF_ERROR(RequireTrusted(caller, "running all tests"));
  if (request.has_definition()) RETURN_IF_ERROR(RequireTrusted(caller, "sending a definition"));
  if (request.limits().ByteSizeLong() > 0)
    RETURN_IF_ERROR(RequireTrusted(caller, "setting limits"));
  if (request.has_definition() && !request.problem().empty()) {
    return absl::InvalidArgumentError(
        "give a problem or a definition, not both; a label can hold your own id");
  }
  return CheckOverrides(request.limits());
}

std::string SerialisedPayload(const v1::CreateSubmissionRequest& request) {
  v1::Payload payload;
  v1::Payload::Source& work = *payload.mutable_source();
  *work.mutable_program() = request.program();
  work.set_run_all_tests(request.run_all_tests());
  work.set_samples_only(request.samples_only());
  if (request.limits().ByteSizeLong() > 0) *work.mutable_limits() = request.limits();
  if (request.has_run()) *work.mutable_run() = request.run();
  return SerialiseStably(payload);
}

absl::StatusOr<v1::Submission> RecordShownTo(const Caller& caller,
                                             const absl::StatusOr<JobState>& state,
                                             v1::SubmissionView view) {
  RETURN_IF_ERROR(state.status());
  return ShownTo(caller, state->reply.submission(), view);
}

absl::StatusOr<JobKey> KeyToWatch(std::string_view name, v1::SubmissionView view) {
  if (view == v1::SUBMISSION_VIEW_FULL || !v1::SubmissionView_IsValid(view)) {
    return absl::InvalidArgumentError("the view must be the basic one or the contestant's");
  }
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(name));
  // The other keys are those of calls.
  if (id <= 0) return absl::NotFoundError("there is no " + SubmissionName(id));
  return KeyOfSubmission(id);
}

}  // namespace

absl::StatusOr<v1::Submission> SubmissionService::Create(const v1::CreateSubmissionRequest& request,
                                                         const Call& call) const {
  if (request.has_run()) return CreateRun(request, call, /*callback_url=*/"");
  const Caller& caller = call.caller();
  const StopToken stop = call.stop();
  RETURN_IF_ERROR(CheckCreation(request, caller));
  Placement placement = {.owner = OwnerOf(caller, request.contestant())};
  ASSIGN_OR_RETURN(placement.priority, QueuePriority(request.priority()));
  std::optional<DefinitionPackage> package;
  if (request.has_definition()) {
    ASSIGN_OR_RETURN(package, DefinitionPackage::Of(request.definition(), parts_.host.languages));
  }
  NewRecord record = {.payload = SerialisedPayload(request), .has_definition = package.has_value()};
  ASSIGN_OR_RETURN(
      std::optional<v1::Submission> first,
      FindRetried(parts_.records, request, package ? package->revision() : request.problem(),
                  caller.name, record));
  if (first) return Show(*std::move(first), caller);

  ASSIGN_OR_RETURN(const TaskPtr task, package
                                           ? PinDefinition(parts_, *package, stop)
                                           : FindProblem(parts_, caller, request.problem(), stop));
  ASSIGN_OR_RETURN(placement.language, Admit(request, *task, call));
  RETURN_IF_ERROR(stop.Check());
  RETURN_IF_ERROR(parts_.jobs.Pin(*task, stop));

  v1::Submission& submission = record.submission;
  submission.set_problem(task->id());
  submission.set_problem_revision(task->revision());
  submission.set_state(v1::Submission::STATE_QUEUED);
  submission.set_samples_only(request.samples_only());
  submission.mutable_program()->set_language(placement.language);
  ASSIGN_OR_RETURN(v1::Submission queued, parts_.queue.AddSubmission(std::move(record), placement));
  return Show(std::move(queued), caller);
}

absl::StatusOr<v1::Submission> SubmissionService::CreateRun(
    const v1::CreateSubmissionRequest& request, const Call& call, std::string callback_url) const {
  if (!request.problem().empty() || request.has_definition() || request.samples_only() ||
      request.run_all_tests()) {
    return absl::InvalidArgumentError("a run has no problem, no definition and no tests");
  }
  const Caller& caller = call.caller();
  const TaskPtr task = TaskWithoutProblem();
  const v1::RunProgramRequest run =
      RunRequestOf(request.program(), request.limits(), request.run());
  RETURN_IF_ERROR(CheckRunAllowed(caller, run));
  constexpr int64_t kUntrustedBytes = 8 * kMiB;
  if (std::cmp_greater(request.ByteSizeLong(), kUntrustedBytes) ||
      request.limits().output_bytes() > kUntrustedBytes) {
    RETURN_IF_ERROR(RequireTrusted(caller, "recording a run or an output of more than 8 MiB"));
  }
  RETURN_IF_ERROR(CheckRunRequest(*task, run));
  ASSIGN_OR_RETURN(const std::string language, AdmitRun(*task, parts_.host.languages, run));
  Placement placement = {.owner = OwnerOf(caller, request.contestant()),
                         .language = LaneOf(language)};
  ASSIGN_OR_RETURN(placement.priority, QueuePriority(request.priority()));
  NewRecord record = {.payload = SerialisedPayload(request),
                      .callback_url = std::move(callback_url)};
  ASSIGN_OR_RETURN(std::optional<v1::Submission> first,
                   FindRetried(parts_.records, request, kRunId, caller.name, record));
  if (first) return Show(*std::move(first), caller);
  RETURN_IF_ERROR(CheckOffered(language, call));

  record.submission.set_problem(kRunId);
  record.submission.set_state(v1::Submission::STATE_QUEUED);
  record.submission.mutable_program()->set_language(language);
  ASSIGN_OR_RETURN(v1::Submission queued, parts_.queue.AddSubmission(std::move(record), placement));
  return Show(std::move(queued), caller);
}

absl::StatusOr<std::string> SubmissionService::Admit(const v1::CreateSubmissionRequest& request,
                                                     const Task& task, const Call& call) const {
  if (request.samples_only()) RETURN_IF_ERROR(RequireSamples(task));
  ASSIGN_OR_RETURN(std::string language,
                   AdmitSubmission(task, parts_.host.languages, request.program()));
  if (!language.empty()) RETURN_IF_ERROR(CheckOffered(language, call));
  return language;
}

absl::Status SubmissionService::CheckOffered(const std::string& language, const Call& call) const {
  const absl::Status works = parts_.judges_alone
                                 ? parts_.host.toolchains.Find(language, call.stop()).status()
                                 : absl::OkStatus();
  if (!IsFault(Fault::kHostSetup, works)) return absl::OkStatus();
  return call.caller().is_trusted()
             ? works
             : absl::InvalidArgumentError("this judge does not offer " + language);
}

absl::StatusOr<v1::Submission> SubmissionService::Cancel(const v1::CancelSubmissionRequest& request,
                                                         const Call& call) const {
  ASSIGN_OR_RETURN(v1::Submission before, GetRecord(parts_, call.caller(), request.name()));
  if (HasEnded(before)) return before;
  // They could watch a test fail, and take it back.
  if (before.state() != v1::Submission::STATE_QUEUED && !call.caller().is_trusted()) {
    return absl::PermissionDeniedError(
        "it is being judged; cancelling it now needs the role judge");
  }
  RETURN_IF_ERROR(parts_.queue.CancelSubmission(request.name()));
  return GetRecord(parts_, call.caller(), request.name());
}

absl::Status SubmissionService::Watch(const v1::WatchSubmissionRequest& request,
                                      const CallPtr& call) const {
  ASSIGN_OR_RETURN(const JobKey key, KeyToWatch(request.name(), request.view()));
  auto listener = [call, view = request.view(),
                   events = SubmissionEvents()](const absl::StatusOr<JobState>& state) mutable {
    // A slow reader gets the same tests later.
    if (state.ok() && !state->has_ended && call->IsBacklogged()) return true;
    absl::StatusOr<v1::Submission> record = RecordShownTo(call->caller(), state, view);
    if (record.ok()) {
      for (const v1::SubmissionEvent& event : events.NewIn(*record)) call->Send(event);
      if (!state->has_ended) return true;
      v1::SubmissionEvent last;
      last.mutable_submission()->Swap(&*record);
      call->Send(last);
    }
    call->Finish(record.status());
    return false;
  };
  parts_.watchers.Watch(key, call->stop(), std::move(listener));
  return absl::OkStatus();
}

absl::Status SubmissionService::Wait(const v1::WaitSubmissionRequest& request,
                                     const CallPtr& call) const {
  ASSIGN_OR_RETURN(const JobKey key, KeyToWatch(request.name(), request.view()));
  parts_.watchers.Watch(
      key, call->stop(), [call, view = request.view()](const absl::StatusOr<JobState>& state) {
        if (state.ok() && !state->has_ended && MaySee(call->caller(), state->reply.submission()))
          return true;
        call->FinishWith(RecordShownTo(call->caller(), state, view));
        return false;
      });
  return absl::OkStatus();
}

absl::StatusOr<v1::Submission> SubmissionService::Show(v1::Submission record,
                                                       const Caller& caller) const {
  parts_.queue.AddPosition(record).IgnoreError();  // The submission stands without it.
  return ShownTo(caller, std::move(record));
}

}  // namespace assay
