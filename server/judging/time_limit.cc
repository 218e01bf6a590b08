#include "server/judging/time_limit.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/judging/score.h"
#include "server/judging/test_runner.h"
#include "server/jury/code_compiler.h"
#include "server/os/parallel.h"
#include "server/task/limits.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr absl::Duration kLongestTimedRun = absl::Seconds(30);

struct Timing {
  absl::Duration slowest;
  // Whether it solves the problem, so that a limit from its time lets a right program pass.
  bool is_right = false;
  SolutionRuns runs;
};

bool BoundsTheLimit(const Solution& solution) {
  return !solution.fast_tests.empty() && !solution.is_answers;
}

// A solution that does not finish says nothing of the limit.
absl::StatusOr<Timing> TimeSolution(const Task& task, const TestRunner& test_runner,
                                    const Solution& solution, const StopToken& stop) {
  const bool is_accepted = solution.label == "accepted";
  Timing timing;
  v1::TestResult untimed;
  untimed.set_verdict(v1::VERDICT_ACCEPTED);
  std::vector<v1::TestResult> results(task.tests.size(), untimed);
  for (const int index : solution.fast_tests) {
    const Test& declared = task.tests[index];
    if (declared.duplicate_of && solution.fast_tests.contains(*declared.duplicate_of)) {
      results[index].set_verdict(results[*declared.duplicate_of].verdict());
      continue;
    }
    ASSIGN_OR_RETURN(const Case test, LoadTest(task, index, stop));
    absl::StatusOr<TestRun> run =
        BlameProblem("test " + declared.name, test_runner.RunTest(task, test, stop));
    // A checker that fails on a wrong solution's output can still judge right ones.
    if (!is_accepted && IsFault(Fault::kProblem, run.status())) return Timing{};
    RETURN_IF_ERROR(run.status());
    if (run->result.verdict() == v1::VERDICT_TIME_LIMIT_EXCEEDED) return Timing{};
    timing.slowest = std::max(timing.slowest, FromProto(run->result.execution().scaled_cpu_time()));
    results[index] = run->result;
    timing.runs[test.name] = {.result = std::move(run->result),
                              .feedback = std::move(run->feedback)};
  }
  if (!is_accepted) return timing;
  const auto result_of = [&](int index) -> absl::StatusOr<v1::TestResult> {
    return results[index];
  };
  ASSIGN_OR_RETURN(const Score score, ScoreTests(task, result_of, [] { return false; }, stop));
  timing.is_right = Passes(score.verdict);
  return timing;
}

absl::StatusOr<absl::Duration> DeriveTimeLimit(const Task& task, const HostTools& host,
                                               const TimeScale& scale, RunsBySolution* runs,
                                               const StopToken& stop) {
  RETURN_IF_ERROR(host.runner.CheckUsable());
  CodeCompiler compiler(task, host);
  std::atomic<bool> lacks_language = false;
  std::vector<Timing> timings(task.solutions.size());
  const auto time = [&](int64_t i) {
    const Solution& solution = task.solutions[i];
    if (!BoundsTheLimit(solution)) return absl::OkStatus();
    const absl::StatusOr<const Language*> language = compiler.LanguageOf(solution.code, stop);
    if (IsFault(Fault::kHostSetup, language.status())) {
      lacks_language = true;
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(language.status());
    ASSIGN_OR_RETURN(Build build, compiler.Compile(solution.code, stop));
    if (!build.executable) return absl::OkStatus();
    v1::Limits limits = WithAllowance(
        task.description.limits(), host.languages.AllowanceOf((*language)->id(), task.description));
    *limits.mutable_cpu_time() = ToProto(kLongestTimedRun);
    const TestRunner test_runner(host.runner, *std::move(build.executable), limits, scale);
    ASSIGN_OR_RETURN(timings[i], TimeSolution(task, test_runner, solution, stop));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(ForEachInParallel(std::ssize(timings), host.runner.slots(), time));
  if (std::ranges::none_of(timings, &Timing::is_right)) {
    return WithFault(
        lacks_language ? Fault::kHostSetup : Fault::kProblem,
        absl::FailedPreconditionError(
            task.id() +
            " has no time limit, and no accepted solution that passes here to derive one from"));
  }
  for (size_t i = 0; runs != nullptr && i < timings.size(); ++i) {
    (*runs)[&task.solutions[i]] = std::move(timings[i].runs);
  }
  const TimeRules& rules = task.time_rules;
  const absl::Duration slowest = std::ranges::max_element(timings, {}, &Timing::slowest)->slowest;
  return std::max(rules.step, absl::Ceil(slowest * rules.fast_factor, rules.step));
}

// The cache lets jobs that come together on this host wait for one derivation.
absl::StatusOr<absl::Duration> DeriveOnce(
    const Task& task, const HostTools& host, const std::string& key,
    absl::FunctionRef<absl::StatusOr<absl::Duration>()> derive, const StopToken& stop) {
  const auto derive_text = [&]() -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const absl::Duration limit, derive());
    return absl::FormatDuration(limit);
  };
  ASSIGN_OR_RETURN(const Content cached,
                   host.cache.GetText("derived-limit-" + key, derive_text, stop));
  ASSIGN_OR_RETURN(const std::string text, cached.Read(kMiB));
  if (absl::Duration limit; absl::ParseDuration(text, &limit)) return limit;
  return absl::DataLossError("the cached time limit of " + task.id() +
                             " is damaged; delete the cache");
}

absl::StatusOr<absl::Duration> SettledTimeLimit(const Task& task, const HostTools& host,
                                                RunsBySolution* runs, const StopToken& stop) {
  ASSIGN_OR_RETURN(const TimeScale scale, host.timing.Scale());
  std::string name = task.revision();
  // A limit for a machine of one speed is none for another.
  if (scale.stated_speed) absl::StrAppend(&name, "-at-", *scale.stated_speed);
  if (scale.source == TimeScale::Source::kTurnedOff) name += "-unscaled";
  ASSIGN_OR_RETURN(const std::optional<DerivedLimit> stored, host.timing.FindLimit(name));
  if (stored && stored->left_out == 0) return stored->cpu_time;

  CodeCompiler compiler(task, host);
  DerivedLimit own = {
      .left_out = std::ranges::count_if(task.solutions, [&](const Solution& solution) {
        return BoundsTheLimit(solution) &&
               IsFault(Fault::kHostSetup, compiler.LanguageOf(solution.code, stop).status());
      })};
  if (stored && stored->left_out <= own.left_out) return stored->cpu_time;
  const std::string key = own.left_out == 0 ? name : absl::StrCat(name, "-without-", own.left_out);
  ASSIGN_OR_RETURN(
      own.cpu_time,
      DeriveOnce(
          task, host, key, [&] { return DeriveTimeLimit(task, host, scale, runs, stop); }, stop));
  ASSIGN_OR_RETURN(const DerivedLimit settled, host.timing.SettleLimit(name, own));
  return settled.cpu_time;
}

}  // namespace

absl::StatusOr<v1::Limits> LimitsOf(const Task& task, const HostTools& host, const StopToken& stop,
                                    RunsBySolution* runs) {
  v1::Limits limits = task.description.limits();
  if (limits.has_cpu_time()) return limits;
  ASSIGN_OR_RETURN(const absl::Duration limit, SettledTimeLimit(task, host, runs, stop));
  *limits.mutable_cpu_time() = ToProto(limit);
  return limits;
}

}  // namespace assay
