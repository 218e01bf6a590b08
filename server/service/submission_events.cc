#include "server/service/submission_events.h"

#include <utility>

#include "server/records/rows.h"

namespace assay {
namespace {

v1::SubmissionEvent StageEvent(const v1::Submission& submission, v1::Submission::State state) {
  v1::SubmissionEvent event;
  v1::Submission& shown = *event.mutable_submission();
  shown = submission;
  shown.set_state(state);
  shown.clear_verdict();
  shown.clear_reason();
  shown.clear_difference();
  shown.clear_score();
  shown.clear_finish_time();
  shown.mutable_program()->clear_tests();
  shown.mutable_program()->clear_groups();
  return event;
}

}  // namespace

std::vector<v1::SubmissionEvent> SubmissionEvents::NewIn(const v1::Submission& submission) {
  const v1::ProgramResult& program = submission.program();
  const std::tuple run(submission.problem_revision(), program.attempt());
  const bool is_new_run = std::exchange(run_, run) != run;
  if (is_new_run || program.tests_size() < sent_tests_) sent_tests_ = 0;
  // Tests are news of a running submission, even if it has ended since.
  const bool ended = HasEnded(submission);
  const v1::Submission::State state = ended ? v1::Submission::STATE_RUNNING : submission.state();
  const std::tuple stage(state, program.has_compilation(), submission.queue().ahead(),
                         submission.queue().no_worker());
  const bool is_new_stage = std::exchange(stage_, stage) != stage || is_new_run;
  std::vector<v1::SubmissionEvent> events;
  if (is_new_stage && !(ended && program.tests().empty()))
    events.push_back(StageEvent(submission, state));
  for (; sent_tests_ < program.tests_size(); ++sent_tests_) {
    *events.emplace_back().mutable_test() = program.tests(sent_tests_);
  }
  return events;
}

}  // namespace assay
