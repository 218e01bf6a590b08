#include "server/grading/time_limit.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "assay/v1/submission.pb.h"
#include "server/grading/contender.h"
#include "server/grading/run_tests.h"
#include "server/languages/folder_cache.h"
#include "server/languages/language.h"
#include "server/os/file.h"
#include "server/os/parallel.h"
#include "server/problems/limits.h"
#include "server/sandbox/sandbox.h"
#include "server/status/status.h"
#include "server/wire/time.h"
namespace assay {
namespace {

constexpr absl::Duration kLongestTrial = absl::Seconds(30);

// Empty if it cannot run here, or fails, and so has not been timed on every test.
absl::StatusOr<std::optional<absl::Duration>> SlowestTest(Problem& problem, Sandbox& sandbox,
                                                          const Code& code, const StopToken& stop) {
  const absl::StatusOr<Language*> language = problem.jury()->LanguageOf(code, stop);
  if (absl::IsFailedPrecondition(language.status())) return std::nullopt;
  RETURN_IF_ERROR(language.status());
  ASSIGN_OR_RETURN(Build build, problem.jury()->Compile(code, stop));
  if (!build.executable) return std::nullopt;

  v1::Limits limits =
      WithAllowance(problem.description().limits(), problem.description(), (*language)->id());
  *limits.mutable_cpu_time() = ToProto(kLongestTrial);
  v1::Submission timed;
  RETURN_IF_ERROR(
      RunTests(problem, Contender(sandbox, *std::move(build.executable), limits), {}, timed, stop));
  if (!Passes(timed.verdict())) return std::nullopt;
  return FromProto(timed.program().cpu_time());
}

absl::StatusOr<absl::Duration> Derive(Problem& problem, Toolchains& toolchains,
                                      const StopToken& stop) {
  ASSIGN_OR_RETURN(Sandbox* const sandbox, toolchains.sandbox());
  const Terms& terms = problem.jury()->terms();
  // The first stays empty, so that there is a greatest even without solutions.
  std::vector<std::optional<absl::Duration>> times(terms.solutions.size() + 1);
  RETURN_IF_ERROR(
      ForEachInParallel(std::ssize(terms.solutions), toolchains.slots(), [&](int64_t i) {
        if (!terms.solutions[i].sets_time_limit) return absl::OkStatus();
        ASSIGN_OR_RETURN(times[i + 1],
                         SlowestTest(problem, *sandbox, terms.solutions[i].code, stop));
        return absl::OkStatus();
      }));
  const std::optional<absl::Duration> slowest = std::ranges::max(times);
  if (!slowest) {
    return absl::FailedPreconditionError(
        problem.description().id() +
        " has no time limit, and no accepted solution that passes here to derive one from");
  }
  return std::max(terms.time_step, absl::Ceil(*slowest * terms.time_factor, terms.time_step));
}

}  // namespace

absl::StatusOr<v1::Limits> LimitsOf(Problem& problem, Toolchains& toolchains,
                                    const StopToken& stop) {
  v1::Limits limits = problem.description().limits();
  if (limits.has_cpu_time()) return limits;
  ASSIGN_OR_RETURN(FolderCache* const cache, toolchains.cache());
  const auto fill = [&](const Path& folder) {
    ASSIGN_OR_RETURN(const absl::Duration limit, Derive(problem, toolchains, stop));
    return WriteFile(folder / "limit", absl::FormatDuration(limit));
  };
  ASSIGN_OR_RETURN(const FolderCache::Handle entry,
                   cache->Get("time-limit-" + problem.description().revision(), fill, stop));
  ASSIGN_OR_RETURN(const std::string text, ReadFile(entry->path / "limit", kMiB));
  absl::Duration limit;
  if (!absl::ParseDuration(text, &limit)) {
    return absl::DataLossError(entry->path.native() + " is damaged; remove it");
  }
  *limits.mutable_cpu_time() = ToProto(limit);
  return limits;
}

}  // namespace assay
