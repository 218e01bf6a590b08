#include "server/judging/test_runner.h"

#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "assay/v1/comparison.pb.h"
#include "server/judging/check.h"
#include "server/os/file.h"
#include "server/os/tree.h"
#include "server/status/status.h"
#include "server/task/limits.h"
#include "server/text/escape.h"
#include "server/timing/time_decision.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr size_t kShownErrorBytes = 2048;

// The limit leaves room for any right output.
int64_t OutputLimit(const v1::Limits& limits, const Task& task, const Case& test) {
  if (task.output_limit_is_exact) return limits.output_bytes();
  return std::max({limits.output_bytes(), 2 * test.answer.Size(),
                   RoomForOtherOutputs(task.description, ComparisonFor(task.description, test))});
}

// A SIGKILL for no limit, as from a host that is short of memory. A program that kills itself will
// do so again in the rerun.
bool WasKilledFromOutside(const RunResult& run) {
  return run.exceeded == Limit::kNone && WIFSIGNALED(run.wait_status) &&
         WTERMSIG(run.wait_status) == SIGKILL;
}

absl::Duration ScaledTime(const RunResult& run) { return run.cpu_time / run.time_factor; }

TimedRun ToTimedRun(const RunResult& run, absl::Duration limit, const TimeScale& scale) {
  TimedRun timed = {.time = absl::FDivDuration(run.cpu_time, limit),
                    .was_stopped = run.exceeded == Limit::kCpu};
  if (!scale.quiet) return timed;
  timed.slowdown = Slowdown::Of(run.probes, *scale.quiet, run.peak_memory_bytes);
  // Its own threads wait for each other too, but use the core meanwhile.
  timed.shared_core = UsesSharedCache(run.peak_memory_bytes) &&
                      std::min(run.waited, run.wall_time - run.cpu_time) > run.cpu_time / 4;
  return timed;
}

// The limits hold for each pass, so the costliest is the one to report.
void AddEarlierPass(const RunResult& earlier, RunResult& run) {
  if (ScaledTime(earlier) > ScaledTime(run)) {
    run.cpu_time = earlier.cpu_time;
    run.time_factor = earlier.time_factor;
  }
  run.time_uncertain |= earlier.time_uncertain;
  run.wall_time = std::max(run.wall_time, earlier.wall_time);
  run.peak_memory_bytes = std::max(run.peak_memory_bytes, earlier.peak_memory_bytes);
  run.reruns += earlier.reruns;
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
  *execution.mutable_scaled_cpu_time() = ToProto(ScaledTime(run));
  execution.set_time_factor(run.time_factor);
  execution.set_time_uncertain(run.time_uncertain);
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
    case Limit::kErrors:
    case Limit::kScratch:
      return v1::VERDICT_OUTPUT_LIMIT_EXCEEDED;
    case Limit::kProcesses:
    case Limit::kNone:
      break;
  }
  return v1::VERDICT_RUNTIME_ERROR;
}

}  // namespace

absl::StatusOr<TestRun> TestRunner::Run(const Invocation& invocation, const StopToken& stop) const {
  const auto run_once = [&](RunSpec spec) {
    spec.work_files.insert(invocation.files.begin(), invocation.files.end());
    spec.merge_errors = options_.merge_stderr();
    spec.keep_work_files = !options_.returned_files().empty();
    return RunAlone(*runner_, invocation.program_files, std::move(spec),
                    {.input = invocation.input}, stop);
  };
  ASSIGN_OR_RETURN(CheckedRun checked,
                   RunWithReruns(limits_.output_bytes(), invocation.arguments, run_once));
  if (invocation.check && !checked.check && checked.run.succeeded()) {
    ASSIGN_OR_RETURN(checked.check, invocation.check(Content::Borrow(checked.run.output)));
  }
  if (!options_.merge_stderr()) return ToTestRun(std::move(checked), limits_.output_bytes());
  // The runtime's last words, such as that it ran out of memory, are then in the output.
  const std::string& output = checked.run.output;
  checked.run.errors =
      output.substr(output.size() - std::min(output.size(), RunResult::kKeptErrorBytes));
  TestRun run = ToTestRun(std::move(checked), limits_.output_bytes());
  run.errors.clear();
  run.result.mutable_execution()->clear_stderr();
  return run;
}

absl::StatusOr<TestRun> TestRunner::RunTest(const Task& task, const Case& test,
                                            const StopToken& stop) const {
  const TestSettings& settings = *test.settings;
  if (settings.is_static) return CheckSource(task, test, stop);
  TestRunner scaled = WithTimeFactor(settings.time_factor);
  scaled.limits_.set_memory_bytes(
      std::llround(static_cast<double>(limits_.memory_bytes()) * settings.memory_factor));
  return scaled.RunPasses(task, test, stop);
}

absl::StatusOr<TestRun> TestRunner::CheckSource(const Task& task, const Case& test,
                                                const StopToken& stop) const {
  ProgramSource source = {.language = executable_.base_language(),
                          .entry_point = executable_.entry_point()};
  if (const Harness* const harness = task.harnesses.Find(source.language, "")) {
    for (const auto& [name, file] : harness->files) {
      ASSIGN_OR_RETURN(source.files[name], task.files->Open(file, stop));
    }
  }
  ASSIGN_OR_RETURN(const std::vector<Path> names,
                   BlameHost("cannot read the program", ListTree(executable_.folder())));
  for (const Path& name : names) source.files[name] = Content::File(executable_.folder() / name);
  absl::StatusOr<CheckResult> check = task.jury->CheckSource(test, source, stop);
  if (!executable_.IsIntact())
    return absl::AbortedError("a program's files vanished from the cache");
  RETURN_IF_ERROR(check.status());
  TestRun run = {.feedback = std::move(check->feedback)};
  RecordCheckResult(*std::move(check), run.result);
  return run;
}

absl::StatusOr<TestRun> TestRunner::RunPasses(const Task& task, const Case& test,
                                              const StopToken& stop) const {
  ASSIGN_OR_RETURN(CheckedRun checked, RunPass(task, test, stop));
  for (int passes = 1; checked.check && checked.check->next_pass != nullptr; ++passes) {
    if (passes == task.passes) {
      return ProblemError(absl::StrCat("the checker asks for more than ", passes, " passes"));
    }
    ASSIGN_OR_RETURN(CheckedRun next, RunPass(task, *checked.check->next_pass, stop));
    AddEarlierPass(checked.run, next.run);
    checked = std::move(next);
  }
  TestRun run = ToTestRun(std::move(checked), OutputLimit(limits_, task, test));
  if (task.description.interactive() && run.result.verdict() == v1::VERDICT_TIME_LIMIT_EXCEEDED &&
      run.result.execution().wall_clock_exceeded()) {
    absl::StrAppend(run.result.mutable_reason(), "; it may not have flushed its output");
  }
  if (test.reference_time) *run.result.mutable_reference_time() = ToProto(*test.reference_time);
  return run;
}

TestRunner TestRunner::WithTimeFactor(double factor) const {
  TestRunner scaled = *this;
  *scaled.limits_.mutable_cpu_time() = ToProto(FromProto(limits_.cpu_time()) * factor);
  return scaled;
}

absl::StatusOr<TestRun> TestRunner::RunBesideOthers(const Task& task, const Case& test,
                                                    const StopToken& stop) const {
  TestRunner beside = *this;
  beside.is_beside_others_ = true;
  return beside.RunTest(task, test, stop);
}

// In half of the limit, the others cannot cost it more than kLossToOtherTests and kBorderline allow
// for. And they have ended long before it needs a probe, which they could slow.
absl::Duration TestRunner::TimeBesideOthers(const Test& test) const {
  return FromProto(limits_.cpu_time()) * test.settings.time_factor * scale_.factor / 2;
}

RunLimits TestRunner::ToRunLimits(int64_t output_bytes) const {
  const absl::Duration time = FromProto(limits_.cpu_time());
  return {.cpu_time = time,
          .wall_time = options_.has_wall_time() ? FromProto(options_.wall_time())
                                                : (2 * time) + absl::Seconds(1),
          .memory_bytes = limits_.memory_bytes(),
          .output_bytes = output_bytes,
          .stack_bytes = options_.stack_bytes(),
          .processes = options_.processes() == 0 ? executable_.processes() : options_.processes()};
}

absl::StatusOr<CheckedRun> TestRunner::RunWithReruns(int64_t output_bytes,
                                                     const std::vector<std::string>& arguments,
                                                     RunOnce run_once) const {
  const RunLimits limits = ToRunLimits(output_bytes);
  RunSpec spec = executable_.Spec(limits, arguments);
  spec.limits.processes = limits.processes;
  spec.fixes_memory_layout = true;
  const absl::Duration limit = limits.cpu_time * scale_.factor;
  if (scale_.quiet) spec.probe_above = limit;

  std::vector<CheckedRun> over_limit;
  std::vector<TimedRun> timed;
  TimeDecision decision;
  int run_count = 0;
  for (int round = 0; decision.outcome == TimeDecision::Outcome::kRunAgain; ++round) {
    const bool is_beside_others = is_beside_others_ && timed.empty();
    spec.limits.cpu_time = limit * (decision.stop + (is_beside_others ? kLossToOtherTests : 0));
    spec.limits.wall_time =
        limits.wall_time * std::max(1.0, scale_.factor * decision.stop / kBorderline);
    spec.probe_before = spec.has_priority = scale_.quiet && !timed.empty();
    ASSIGN_OR_RETURN(CheckedRun checked, run_once(spec));
    RunResult& run = checked.run;
    run_count += run.reruns + 1;
    run.reruns = run_count - 1;
    run.time_factor = scale_.factor;
    if (round == 0 && !checked.check && WasKilledFromOutside(run)) continue;
    if (run.cpu_time <= limit || FailsRegardlessOfTime(checked)) return checked;
    timed.push_back(ToTimedRun(run, limit, scale_));
    timed.back().ran_beside_other_tests = is_beside_others;
    over_limit.push_back(std::move(checked));
    decision = DecideOnTime(timed);
  }

  CheckedRun& counted = over_limit[decision.run];
  counted.run.reruns = run_count - 1;
  counted.run.time_factor *= decision.slowdown;
  counted.run.time_uncertain = decision.is_uncertain;
  if (decision.outcome == TimeDecision::Outcome::kOver) {
    counted.run.exceeded = Limit::kCpu;
    counted.check.reset();
  }
  return std::move(counted);
}

bool TestRunner::FailsRegardlessOfTime(const CheckedRun& checked) const {
  const RunResult& run = checked.run;
  if (checked.check && !Passes(checked.check->verdict)) return true;
  // Dying takes time in proportion to the memory held, which can carry a run over the limit.
  const bool failed_alone = run.exceeded == Limit::kNone && !run.succeeded();
  return run.exceeded == Limit::kWall || run.exceeded == Limit::kMemory ||
         (failed_alone && executable_.WasRefusedMemory(run));
}

absl::StatusOr<CheckedRun> TestRunner::RunPass(const Task& task, const Case& test,
                                               const StopToken& stop) const {
  const auto run_once = [&](RunSpec spec) -> absl::StatusOr<CheckedRun> {
    RETURN_IF_ERROR(AddTestFiles(test, spec));
    return task.description.interactive()
               ? task.jury->Interact(test, spec, stop)
               : RunAlone(*runner_, ProgramFiles::Of(task), std::move(spec), test, stop);
  };
  ASSIGN_OR_RETURN(CheckedRun checked, RunWithReruns(OutputLimit(limits_, task, test),
                                                     test.settings->arguments, run_once));
  if (checked.check || !checked.run.succeeded()) return checked;
  absl::StatusOr<CheckResult> check =
      CheckOutput(task, {.test = test, .output = Content::Borrow(checked.run.output)}, stop);
  // A checker refuses an output only for its size. That is the program's fault if the output is
  // far longer than the answer.
  if (IsFault(Fault::kCaller, check.status()) &&
      std::ssize(checked.run.output) > 2 * test.answer.Size()) {
    check = CheckResult{.verdict = v1::VERDICT_OUTPUT_LIMIT_EXCEEDED,
                        .reason = "the output is too long for the problem's checker"};
  }
  ASSIGN_OR_RETURN(checked.check, std::move(check));
  return checked;
}

TestRun TestRunner::ToTestRun(CheckedRun checked, int64_t output_bytes) const {
  RunResult& run = checked.run;
  // A Java thread that runs out of memory ends alone, and the program then exits with code 0.
  const bool failed =
      !checked.was_rejected_first &&
      (checked.check ? run.succeeded() && !Passes(checked.check->verdict) : !run.succeeded());
  if (failed && run.exceeded == Limit::kNone && executable_.WasRefusedMemory(run)) {
    checked.check.reset();
    // The JVM also says that it is out of memory when it cannot start a thread.
    run.exceeded = run.reached_process_limit ? Limit::kProcesses : Limit::kMemory;
  }
  const RunLimits limits = ToRunLimits(output_bytes);
  v1::TestResult result;
  *result.mutable_execution() = ToExecution(run);
  result.set_transcript(std::move(checked.transcript));
  std::string feedback;
  if (checked.check && failed && executable_.HadUncaughtException(run)) {
    result.set_verdict(v1::VERDICT_RUNTIME_ERROR);
    result.set_reason("a thread died of an uncaught exception, and the output is wrong");
  } else if (checked.check) {
    feedback = std::move(checked.check->feedback);
    RecordCheckResult(*std::move(checked.check), result);
    if (failed && run.reached_process_limit) {
      absl::StrAppend(result.mutable_reason(), " (the program reached ",
                      DescribeProcessLimit(limits), ")");
    }
  } else if (!run.succeeded()) {
    result.set_verdict(VerdictOfEnding(run));
    result.set_reason(DescribeEnding(run, limits));
    // The measured time may be below the limit.
    if (run.exceeded == Limit::kCpu && scale_.factor < 1) {
      absl::StrAppendFormat(result.mutable_reason(), ", which is %.3g s on this faster host",
                            absl::ToDoubleSeconds(limits.cpu_time * scale_.factor));
    }
  }
  return {.result = std::move(result),
          .output = std::move(run.output),
          .errors = std::move(run.errors),
          .work_files = std::move(run.work_files),
          .feedback = std::move(feedback)};
}

}  // namespace assay
