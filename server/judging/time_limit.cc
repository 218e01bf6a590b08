#include "server/judging/time_limit.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/judging/run_tests.h"
#include "server/jury/code_compiler.h"
#include "server/os/parallel.h"
#include "server/task/limits.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr absl::Duration kLongestTimedRun = absl::Seconds(30);

// Empty if the solution fails, and so has not been timed on every test.
absl::StatusOr<std::optional<absl::Duration>> SlowestTest(const Task& task, const HostTools& host,
                                                          const Language& language, Build build,
                                                          const StopToken& stop) {
  if (!build.executable) return std::nullopt;
  v1::Limits limits = WithAllowance(task.description.limits(), task.description, language.id());
  *limits.mutable_cpu_time() = ToProto(kLongestTimedRun);
  v1::Submission timed;
  RETURN_IF_ERROR(RunTests(task, TestRunner(host.runner, *std::move(build.executable), limits), {},
                           timed, stop));
  if (!Passes(timed.verdict())) return std::nullopt;
  return FromProto(timed.program().cpu_time());
}

absl::StatusOr<absl::Duration> DeriveTimeLimit(const Task& task, const HostTools& host,
                                               const StopToken& stop) {
  RETURN_IF_ERROR(host.runner.CheckUsable());
  CodeCompiler compiler(task, host);
  std::atomic<bool> lacks_language = false;
  // The first element stays empty, so that the maximum exists even without solutions.
  std::vector<std::optional<absl::Duration>> times(task.solutions.size() + 1);
  RETURN_IF_ERROR(
      ForEachInParallel(std::ssize(task.solutions), host.runner.slots(), [&](int64_t i) {
        if (!task.solutions[i].sets_time_limit) return absl::OkStatus();
        const Code& code = task.solutions[i].code;
        const absl::StatusOr<const Language*> language = compiler.LanguageOf(code, stop);
        if (IsFault(Fault::kHostSetup, language.status())) {
          lacks_language = true;
          return absl::OkStatus();
        }
        RETURN_IF_ERROR(language.status());
        ASSIGN_OR_RETURN(Build build, compiler.Compile(code, stop));
        ASSIGN_OR_RETURN(times[i + 1], SlowestTest(task, host, **language, std::move(build), stop));
        return absl::OkStatus();
      }));
  const std::optional<absl::Duration> slowest = std::ranges::max(times);
  if (!slowest) {
    return WithFault(
        lacks_language ? Fault::kHostSetup : Fault::kProblem,
        absl::FailedPreconditionError(
            task.id() +
            " has no time limit, and no accepted solution that passes here to derive one from"));
  }
  return std::max(task.time_step, absl::Ceil(*slowest * task.time_factor, task.time_step));
}

}  // namespace

absl::StatusOr<v1::Limits> LimitsOf(const Task& task, const HostTools& host,
                                    const StopToken& stop) {
  v1::Limits limits = task.description.limits();
  if (limits.has_cpu_time()) return limits;
  const auto derive = [&]() -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const absl::Duration limit, DeriveTimeLimit(task, host, stop));
    return absl::FormatDuration(limit);
  };
  ASSIGN_OR_RETURN(const Content cached,
                   host.cache.GetText("time-limit-" + task.revision(), derive, stop));
  ASSIGN_OR_RETURN(const std::string text, cached.Read(kMiB));
  absl::Duration limit;
  if (!absl::ParseDuration(text, &limit)) {
    return absl::DataLossError("the cached time limit of " + task.id() +
                               " is damaged; delete the cache");
  }
  *limits.mutable_cpu_time() = ToProto(limit);
  return limits;
}

}  // namespace assay
