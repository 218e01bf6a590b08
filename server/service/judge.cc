#include "server/service/judge.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "absl/time/time.h"
#include "server/grading/judge_program.h"
#include "server/problems/problem.h"
#include "server/service/outage.h"
#include "server/service/retries.h"
#include "server/status/status.h"
#include "server/store/rows.h"

namespace assay {
namespace {

// What a watcher has been told, so that each thing is told once.
class Narrator {
 public:
  explicit Narrator(absl::FunctionRef<void(const v1::SubmissionEvent&)> send) : send_(send) {}

  void Tell(const v1::Submission& submission) {
    const v1::ProgramResult& program = submission.program();
    if (program.attempt() != std::get<1>(stage_) || program.tests_size() < told_tests_)
      told_tests_ = 0;
    // Tests are news of a running submission, even if it has ended since.
    const bool ended = HasEnded(submission);
    const Stage stage = {ended ? v1::Submission::STATE_RUNNING : submission.state(),
                         program.attempt(), program.has_compilation()};
    if (stage != std::exchange(stage_, stage) && !(ended && program.tests().empty())) {
      TellStage(submission, std::get<0>(stage));
    }
    for (; told_tests_ < program.tests_size(); ++told_tests_) {
      v1::SubmissionEvent event;
      *event.mutable_test() = program.tests(told_tests_);
      send_(event);
    }
  }

 private:
  using Stage = std::tuple<v1::Submission::State, int, bool>;

  void TellStage(const v1::Submission& submission, v1::Submission::State state) {
    v1::SubmissionEvent event;
    v1::Submission& shown = *event.mutable_submission();
    shown = submission;
    shown.set_state(state);
    shown.clear_verdict();
    shown.clear_reason();
    shown.clear_difference();
    shown.clear_score();
    shown.mutable_program()->clear_tests();
    shown.mutable_program()->clear_groups();
    send_(event);
  }

  absl::FunctionRef<void(const v1::SubmissionEvent&)> send_;
  Stage stage_;
  int told_tests_ = 0;
};

}  // namespace

absl::StatusOr<v1::Submission> Judge::Create(const v1::CreateSubmissionRequest& request,
                                             const Caller& caller, const StopToken& stop) {
  if (request.run_all_tests() && !caller.is_trusted()) {
    return absl::PermissionDeniedError("running all tests needs the role judge");
  }
  v1::Payload payload;
  *payload.mutable_source()->mutable_program() = request.program();
  payload.mutable_source()->set_run_all_tests(request.run_all_tests());
  NewRecord record = {.payload = payload.SerializeAsString()};
  ASSIGN_OR_RETURN(std::optional<v1::Submission> first,
                   FindRetried(store_, request, caller.name, record));
  if (first) return ShownTo(caller, *std::move(first));

  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  ASSIGN_OR_RETURN(const std::string language,
                   AdmitProgram(problem.get(), toolchains_, request.program()));
  // Where others judge, it is for them to know which languages work.
  const absl::Status works =
      errands_.uses_queue() ? absl::OkStatus() : toolchains_.Find(language, stop).status();
  if (absl::IsFailedPrecondition(works) && !caller.is_trusted()) {
    return absl::InvalidArgumentError("this judge does not offer " + language);
  }
  RETURN_IF_ERROR(works);
  RETURN_IF_ERROR(revisions_.Publish(*problem, stop));

  v1::Submission& submission = record.submission;
  submission.set_problem(request.problem());
  submission.set_problem_revision(problem->description().revision());
  submission.set_state(v1::Submission::STATE_QUEUED);
  submission.mutable_program()->set_language(language);
  ASSIGN_OR_RETURN(v1::Submission queued, jobs_.Enqueue(std::move(record)));
  return ShownTo(caller, std::move(queued));
}

absl::StatusOr<v1::Submission> Judge::Watch(
    std::string_view name, const Caller& caller,
    absl::FunctionRef<void(const v1::SubmissionEvent&)> send, const StopToken& stop) {
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(name));
  Narrator narrator(send);
  while (true) {
    const uint64_t rings = jobs_.bell().count(id);
    ASSIGN_OR_RETURN(v1::Submission submission,
                     OutlastOutage([&] { return Get(name, caller); }, stop));
    narrator.Tell(submission);
    if (HasEnded(submission)) return submission;
    RETURN_IF_ERROR(jobs_.AwaitRing(id, rings, stop));
  }
}

absl::StatusOr<v1::Submission> Judge::Cancel(std::string_view name, const Caller& caller) {
  ASSIGN_OR_RETURN(v1::Submission before, Get(name, caller));
  if (HasEnded(before)) return before;
  // They could watch a test fail, and take it back.
  if (before.state() != v1::Submission::STATE_QUEUED && !caller.is_trusted()) {
    return absl::PermissionDeniedError(
        "it is being judged; cancelling it now needs the role judge");
  }
  RETURN_IF_ERROR(jobs_.Cancel(name));
  return Get(name, caller);
}

absl::StatusOr<v1::RunProgramResponse> Judge::Run(const v1::RunProgramRequest& request,
                                                  const Caller& caller, const StopToken& stop) {
  std::shared_ptr<Problem> problem;
  if (!request.problem().empty()) {
    ASSIGN_OR_RETURN(problem, catalog_.Find(request.problem(), stop));
  }
  Errand errand;
  *errand.mutable_run() = request;
  ASSIGN_OR_RETURN(ErrandReply reply,
                   errands_.Send(problem.get(), std::move(errand), caller.name, stop));
  if (!caller.is_trusted()) {  // These would tell what others have sent.
    reply.mutable_run()->mutable_compilation()->clear_cached();
    reply.mutable_run()->mutable_compilation()->clear_wall_time();
  }
  return std::move(*reply.mutable_run());
}

absl::StatusOr<v1::Submission> Judge::Get(std::string_view name, const Caller& caller) {
  ASSIGN_OR_RETURN(v1::Submission record, store_.Get(name));
  return ShownTo(caller, std::move(record));
}

}  // namespace assay
