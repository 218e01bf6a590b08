#include "server/grading/contender.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "assay/v1/comparison.pb.h"
#include "server/grading/check.h"
#include "server/os/file.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

// A run that ends between the limit and this multiple of it is borderline.
constexpr double kGrace = 1.2;
constexpr int kBorderlineReruns = 2;
constexpr size_t kShownErrorBytes = 2048;

RunLimits ToRunLimits(const v1::Limits& limits, int64_t output_bytes) {
  const absl::Duration time = FromProto(limits.cpu_time());
  return {.cpu_time = time,
          .wall_time = (2 * time) + absl::Seconds(1),
          .memory_bytes = limits.memory_bytes(),
          .output_bytes = output_bytes};
}

// No right answer may be too long. Where several are right, the jury's says little about that.
int64_t OutputLimit(const v1::Limits& limits, const v1::Problem& problem, const Case& test) {
  const v1::Comparison& rules = ComparisonFor(problem, test);
  const bool several_are_right = problem.has_checker() || rules.has_absolute_tolerance() ||
                                 rules.has_relative_tolerance() ||
                                 absl::StrContains(rules.kattis_flags(), "tolerance");
  const bool is_stated = problem.limits().output_bytes() != 0;
  return std::max({limits.output_bytes(), 2 * test.answer.Size(),
                   several_are_right && !is_stated ? 64 * kMiB : 0});
}

// As by a host that is short of memory. A program that kills itself will do so again.
bool WasKilledFromOutside(const RunResult& run) {
  return run.exceeded == Limit::kNone && WIFSIGNALED(run.wait_status) &&
         WTERMSIG(run.wait_status) == SIGKILL;
}

std::string StartAndEnd(std::string_view errors) {
  if (errors.size() <= 2 * kShownErrorBytes) return PrintableLines(errors, 2 * kShownErrorBytes);
  std::string_view end = errors.substr(errors.size() - kShownErrorBytes);
  while (!end.empty() && ContinuesCharacter(end.front())) end.remove_prefix(1);
  return absl::StrCat(PrintableLines(errors, kShownErrorBytes), "\n",
                      PrintableLines(end, kShownErrorBytes));
}

v1::Execution ToExecution(const RunResult& run) {
  v1::Execution execution;
  *execution.mutable_cpu_time() = ToProto(run.cpu_time);
  *execution.mutable_wall_time() = ToProto(run.wall_time);
  execution.set_peak_memory_bytes(run.peak_memory_bytes);
  if (WIFSIGNALED(run.wait_status)) {
    execution.set_signal(WTERMSIG(run.wait_status));
  } else {
    execution.set_exit_code(run.exit_code());
  }
  execution.set_wall_clock_exceeded(run.exceeded == Limit::kWall);
  execution.set_reruns(run.reruns);
  execution.set_stderr(StartAndEnd(run.errors));
  return execution;
}

v1::Verdict VerdictOfEnding(const RunResult& run) {
  switch (run.exceeded) {
    case Limit::kCpu:
    case Limit::kWall:
      return v1::VERDICT_TIME_LIMIT_EXCEEDED;
    case Limit::kMemory:
      return v1::VERDICT_MEMORY_LIMIT_EXCEEDED;
    case Limit::kOutput:
    case Limit::kScratch:
      return v1::VERDICT_OUTPUT_LIMIT_EXCEEDED;
    case Limit::kNone:
      break;
  }
  return v1::VERDICT_RUNTIME_ERROR;
}

}  // namespace

absl::StatusOr<TestRun> Contender::Run(const Content& input, const StopToken& stop) const {
  const auto play = [&](const RunSpec& spec) { return Feed(spec, input, stop); };
  ASSIGN_OR_RETURN(Trial trial, RunFairly(limits_.output_bytes(), {}, play));
  return Conclude(std::move(trial), limits_.output_bytes());
}

absl::StatusOr<TestRun> Contender::RunTest(Problem& problem, const Case& test,
                                           const StopToken& stop) const {
  ASSIGN_OR_RETURN(Trial trial, RunPass(problem, test, stop));
  for (int passes = 1; trial.ruling && trial.ruling->next_pass != nullptr; ++passes) {
    if (passes == problem.jury()->terms().passes) {
      return absl::InternalError(
          absl::StrCat("the checker asks for more than ", passes, " passes"));
    }
    ASSIGN_OR_RETURN(Trial next, RunPass(problem, *trial.ruling->next_pass, stop));
    // The limits hold for each pass, so the costliest is the one to report.
    next.run.cpu_time = std::max(next.run.cpu_time, trial.run.cpu_time);
    next.run.wall_time = std::max(next.run.wall_time, trial.run.wall_time);
    next.run.peak_memory_bytes = std::max(next.run.peak_memory_bytes, trial.run.peak_memory_bytes);
    next.run.reruns += trial.run.reruns;
    trial = std::move(next);
  }
  TestRun run = Conclude(std::move(trial), OutputLimit(limits_, problem.description(), test));
  if (test.reference_time) *run.result.mutable_reference_time() = ToProto(*test.reference_time);
  return run;
}

absl::StatusOr<Trial> Contender::RunFairly(int64_t output_bytes,
                                           const std::vector<std::string>& arguments,
                                           Play play) const {
  const RunLimits limits = ToRunLimits(limits_, output_bytes);
  RunSpec spec = executable_.Spec(limits, arguments);
  spec.limits.cpu_time *= kGrace;
  for (int round = 0, earlier_runs = 0;; ++round) {
    ASSIGN_OR_RETURN(Trial trial, play(spec));
    RunResult& run = trial.run;
    run.reruns += earlier_runs;
    earlier_runs = run.reruns + 1;
    if (round == 0 && !trial.ruling && WasKilledFromOutside(run)) continue;
    const bool was_rejected = trial.ruling && !Passes(trial.ruling->verdict);
    if (run.cpu_time <= limits.cpu_time || was_rejected) return trial;
    if (run.exceeded != Limit::kNone || round == kBorderlineReruns) {
      run.exceeded = Limit::kCpu;
      trial.ruling.reset();
      return trial;
    }
  }
}

absl::StatusOr<Trial> Contender::RunPass(Problem& problem, const Case& test,
                                         const StopToken& stop) const {
  const auto play = [&](const RunSpec& spec) {
    return problem.description().interactive() ? problem.jury()->Interact(test, spec, stop)
                                               : Feed(spec, test.input, stop);
  };
  ASSIGN_OR_RETURN(Trial trial, RunFairly(OutputLimit(limits_, problem.description(), test),
                                          test.settings == nullptr ? std::vector<std::string>()
                                                                   : test.settings->arguments,
                                          play));
  if (trial.ruling || !trial.run.succeeded()) return trial;
  ASSIGN_OR_RETURN(
      trial.ruling,
      CheckAttempt(problem, {.test = test, .output = Content::Borrow(trial.run.output)}, stop));
  return trial;
}

absl::StatusOr<Trial> Contender::Feed(const RunSpec& spec, const Content& input,
                                      const StopToken& stop) const {
  ASSIGN_OR_RETURN(RunResult run, sandbox_->Run(spec, input, stop));
  return Trial{.run = std::move(run)};
}

TestRun Contender::Conclude(Trial trial, int64_t output_bytes) const {
  RunResult& run = trial.run;
  // A Java thread that runs out of memory ends alone, and the program then exits with code 0.
  const bool failed =
      trial.ruling ? run.succeeded() && !Passes(trial.ruling->verdict) : !run.succeeded();
  if (failed && run.exceeded == Limit::kNone && executable_.WasRefusedMemory(run)) {
    trial.ruling.reset();
    run.exceeded = Limit::kMemory;
  }
  v1::TestResult result;
  *result.mutable_execution() = ToExecution(run);
  if (trial.ruling) {
    RecordRuling(*std::move(trial.ruling), result);
  } else if (!run.succeeded()) {
    result.set_verdict(VerdictOfEnding(run));
    result.set_reason(DescribeEnding(run, ToRunLimits(limits_, output_bytes)));
  }
  return {.result = std::move(result), .output = std::move(run.output)};
}

}  // namespace assay
