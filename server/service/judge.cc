#include "server/service/judge.h"

#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "absl/time/time.h"
#include "server/grading/judge_program.h"
#include "server/problems/problem.h"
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

void Judge::Start() {
  absl::call_once(started_, [this] {
    sweeper_.emplace(absl::Seconds(1), [this] { jobs_.Sweep().IgnoreError(); });
    if (toolchains_.slots() > 0) runner_.emplace(jobs_, catalog_, toolchains_, log_);
  });
}

absl::StatusOr<v1::Submission> Judge::Create(const v1::CreateSubmissionRequest& request,
                                             const StopToken& stop) {
  v1::Payload payload;
  *payload.mutable_source()->mutable_program() = request.program();
  payload.mutable_source()->set_run_all_tests(request.run_all_tests());
  NewRecord record = {.payload = payload.SerializeAsString()};
  ASSIGN_OR_RETURN(std::optional<v1::Submission> first, FindRetried(store_, request, record));
  if (first) return *std::move(first);

  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  ASSIGN_OR_RETURN(const std::string language,
                   AdmitProgram(*problem, toolchains_, request.program()));
  // Without slots, it is for another process to know which languages work.
  if (toolchains_.slots() > 0 || jobs_.is_private()) {
    RETURN_IF_ERROR(toolchains_.Find(language, stop).status());
  }

  v1::Submission& submission = record.submission;
  submission.set_problem(request.problem());
  submission.set_problem_revision(problem->description().revision());
  submission.set_contestant(request.contestant());
  submission.set_request_id(request.request_id());
  submission.set_state(v1::Submission::STATE_QUEUED);
  submission.mutable_program()->set_language(language);
  Start();
  return jobs_.Enqueue(std::move(record));
}

absl::StatusOr<v1::Submission> Judge::Watch(
    std::string_view name, absl::FunctionRef<void(const v1::SubmissionEvent&)> send,
    const StopToken& stop) {
  Jobs::Signal& changes = jobs_.changes(name);
  Narrator narrator(send);
  while (true) {
    const uint64_t seen = changes.count();
    ASSIGN_OR_RETURN(v1::Submission submission, store_.Get(name));
    narrator.Tell(submission);
    if (HasEnded(submission)) return submission;
    changes.AwaitAfter(seen, absl::Milliseconds(250));
    RETURN_IF_ERROR(stop.Check());
  }
}

absl::StatusOr<v1::RunProgramResponse> Judge::Run(const v1::RunProgramRequest& request,
                                                  const StopToken& stop) {
  std::shared_ptr<Problem> problem;
  if (!request.problem().empty()) {
    ASSIGN_OR_RETURN(problem, catalog_.Find(request.problem(), stop));
  }
  return RunProgram(problem.get(), toolchains_, request, stop);
}

}  // namespace assay
