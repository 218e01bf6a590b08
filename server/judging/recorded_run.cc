#include "server/judging/recorded_run.h"

#include <utility>

#include "server/judging/run_program.h"
#include "server/judging/run_tests.h"
#include "server/os/host.h"
#include "server/task/id.h"
#include "server/task/limits.h"
#include "server/text/escape.h"

namespace assay {

v1::RunProgramRequest RunRequestOf(const v1::Program& program, const v1::Limits& limits,
                                   const v1::Run& run) {
  v1::RunProgramRequest request;
  *request.mutable_program() = program;
  *request.mutable_limits() = limits;
  request.set_input(run.input());
  *request.mutable_arguments() = run.arguments();
  *request.mutable_files() = run.files();
  if (run.has_expected_output()) request.set_expected_output(run.expected_output());
  if (run.has_comparison()) *request.mutable_comparison() = run.comparison();
  *request.mutable_options() = run.options();
  return request;
}

absl::StatusOr<v1::Submission> JudgeRun(const HostTools& host, const v1::Payload::Source& work,
                                        const StopToken& stop) {
  const TaskPtr task = TaskWithoutProblem();
  ASSIGN_OR_RETURN(
      v1::RunProgramResponse run,
      RunProgram(*task, host, RunRequestOf(work.program(), work.limits(), work.run()), stop));
  v1::Submission record;
  record.set_problem(kRunId);
  record.set_state(v1::Submission::STATE_DONE);
  // A record that is done has a verdict.
  record.set_verdict(run.verdict() == v1::VERDICT_UNSPECIFIED ? v1::VERDICT_ACCEPTED
                                                              : run.verdict());
  record.set_reason(run.reason());
  if (run.has_difference()) *record.mutable_difference() = run.difference();

  v1::ProgramResult& result = *record.mutable_program();
  result.set_language(work.program().language());
  result.set_host(Printable(HostName()));
  *result.mutable_limits() = task->description.limits();
  OverrideLimits(work.limits(), *result.mutable_limits());
  *result.mutable_compilation() = run.compilation();
  if (!run.has_execution()) return record;
  AddExecution(run.execution(), result);

  v1::RunOutcome& outcome = *result.mutable_run();
  *outcome.mutable_execution() = run.execution();
  outcome.mutable_execution()->clear_stderr();  // `errors` has more of it.
  outcome.set_output(std::move(*run.mutable_output()));
  outcome.set_errors(std::move(*run.mutable_errors()));
  *outcome.mutable_files() = std::move(*run.mutable_files());
  return record;
}

}  // namespace assay
