#include "server/service/submission_service.h"

#include <optional>
#include <string>
#include <utility>

#include "server/judging/judge_program.h"
#include "server/service/retries.h"
#include "server/service/submission_events.h"

namespace assay {
namespace {

absl::StatusOr<v1::Submission> RecordShownTo(const Caller& caller,
                                             const absl::StatusOr<JobState>& state) {
  RETURN_IF_ERROR(state.status());
  return ShownTo(caller, state->reply.submission());
}

absl::StatusOr<JobKey> KeyOfName(std::string_view name) {
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(name));
  // The other keys are those of calls.
  if (id <= 0) return absl::NotFoundError("there is no " + SubmissionName(id));
  return KeyOfSubmission(id);
}

}  // namespace

absl::StatusOr<v1::Submission> SubmissionService::Create(const v1::CreateSubmissionRequest& request,
                                                         const Call& call) const {
  const Caller& caller = call.caller();
  const StopToken stop = call.stop();
  if (request.run_all_tests() && !caller.is_trusted()) {
    return absl::PermissionDeniedError("running all tests needs the role judge");
  }
  v1::Payload payload;
  *payload.mutable_source()->mutable_program() = request.program();
  payload.mutable_source()->set_run_all_tests(request.run_all_tests());
  NewRecord record = {.payload = payload.SerializeAsString()};
  ASSIGN_OR_RETURN(std::optional<v1::Submission> first,
                   FindRetried(parts_.records, request, caller.name, record));
  if (first) return ShownTo(caller, *std::move(first));

  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(request.problem(), stop));
  ASSIGN_OR_RETURN(const std::string language,
                   AdmitProgram(*task, parts_.host.languages, request.program()));
  // Where others judge, it is for them to know which languages work.
  const absl::Status works =
      parts_.judges_alone ? parts_.host.toolchains.Find(language, stop).status() : absl::OkStatus();
  if (IsFault(Fault::kHostSetup, works)) {
    return caller.is_trusted()
               ? works
               : absl::InvalidArgumentError("this judge does not offer " + language);
  }
  RETURN_IF_ERROR(stop.Check());
  RETURN_IF_ERROR(parts_.jobs.Pin(*task, stop));

  v1::Submission& submission = record.submission;
  submission.set_problem(request.problem());
  submission.set_problem_revision(task->revision());
  submission.set_state(v1::Submission::STATE_QUEUED);
  submission.mutable_program()->set_language(language);
  ASSIGN_OR_RETURN(v1::Submission queued, parts_.queue.AddSubmission(std::move(record)));
  return ShownTo(caller, std::move(queued));
}

absl::StatusOr<v1::Submission> SubmissionService::Cancel(const v1::CancelSubmissionRequest& request,
                                                         const Call& call) const {
  ASSIGN_OR_RETURN(v1::Submission before, Get(request.name(), call.caller()));
  if (HasEnded(before)) return before;
  // They could watch a test fail, and take it back.
  if (before.state() != v1::Submission::STATE_QUEUED && !call.caller().is_trusted()) {
    return absl::PermissionDeniedError(
        "it is being judged; cancelling it now needs the role judge");
  }
  RETURN_IF_ERROR(parts_.queue.CancelSubmission(request.name()));
  return Get(request.name(), call.caller());
}

absl::Status SubmissionService::Watch(const v1::WatchSubmissionRequest& request,
                                      const CallPtr& call) const {
  ASSIGN_OR_RETURN(const JobKey key, KeyOfName(request.name()));
  auto listener = [call,
                   events = SubmissionEvents()](const absl::StatusOr<JobState>& state) mutable {
    // A slow reader gets the same tests later.
    if (state.ok() && !state->has_ended && call->IsBacklogged()) return true;
    absl::StatusOr<v1::Submission> record = RecordShownTo(call->caller(), state);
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
  ASSIGN_OR_RETURN(const JobKey key, KeyOfName(request.name()));
  parts_.watchers.Watch(key, call->stop(), [call](const absl::StatusOr<JobState>& state) {
    if (state.ok() && !state->has_ended && MaySee(call->caller(), state->reply.submission()))
      return true;
    call->FinishWith(RecordShownTo(call->caller(), state));
    return false;
  });
  return absl::OkStatus();
}

absl::StatusOr<v1::Submission> SubmissionService::Get(std::string_view name,
                                                      const Caller& caller) const {
  ASSIGN_OR_RETURN(v1::Submission record, parts_.records.Get(name));
  return ShownTo(caller, std::move(record));
}

}  // namespace assay
