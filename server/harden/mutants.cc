#include "server/harden/mutants.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "server/harden/mutations.h"
#include "server/harden/programs.h"
#include "server/os/parallel.h"
#include "server/text/decode.h"

namespace assay {

namespace {

constexpr size_t kMostOrigins = 3;
constexpr size_t kMostMutants = 1000;

// A right program, and the one of its files that is changed.
struct Origin {
  const Subject* subject = nullptr;
  // Empty for a program that is only a source.
  std::string file;
  std::string text;
};

// The file that the subject is named after, or else the longest.
Origin OriginOf(const Subject& subject) {
  const auto& files = subject.source.files();
  if (files.empty()) return {.subject = &subject, .text = CleanText(subject.source.source())};
  auto file = files.find(subject.names.front());
  if (file == files.end())
    file = std::max_element(files.begin(), files.end(),
                            [](auto& a, auto& b) { return a.second.size() < b.second.size(); });
  return {.subject = &subject, .file = file->first, .text = CleanText(file->second)};
}

// The origins take turns.
std::vector<std::pair<const Origin*, Mutation>> PlanMutants(std::span<const Origin> origins,
                                                            uint64_t seed) {
  std::vector<std::vector<Mutation>> lists;
  for (const Origin& origin : origins) {
    const bool is_python = absl::StartsWith(origin.subject->source.language(), "py");
    lists.push_back(FindMutations(origin.text, is_python ? Syntax::kPython : Syntax::kLikeC, seed));
  }
  std::vector<std::pair<const Origin*, Mutation>> plan;
  for (size_t turn = 0; turn < kMostMutants; ++turn) {
    for (size_t i = 0; i < origins.size() && plan.size() < kMostMutants; ++i) {
      if (turn < lists[i].size()) plan.emplace_back(&origins[i], std::move(lists[i][turn]));
    }
  }
  return plan;
}

Subject MutantOf(const Origin& origin, const Mutation& mutation) {
  Subject mutant = {
      .role = Subject::Role::kMutant,
      .names = {absl::StrCat(origin.subject->names.front(), ":", mutation.description)},
      .source = origin.subject->source,
      .slowest = origin.subject->slowest};
  (origin.file.empty() ? *mutant.source.mutable_source()
                       : mutant.source.mutable_files()->at(origin.file)) =
      mutation.ApplyTo(origin.text);
  return mutant;
}

}  // namespace

absl::StatusOr<std::vector<Subject>> MakeMutants(const HardenJob& job, std::span<Subject> programs,
                                                 absl::Time deadline,
                                                 v1::Hardening::Mutants& counts,
                                                 absl::FunctionRef<void()> counted) {
  std::vector<Origin> origins;
  for (Subject& program : programs) {
    if (program.role == Subject::Role::kWrong || program.failing || program.BreaksChecker() ||
        origins.size() == kMostOrigins)
      continue;
    // A submission has not run here yet, and its time is what limits its mutants.
    if (program.slowest == absl::ZeroDuration()) {
      absl::Status timed = FindFailedTest(job, program).status();
      if (IsTransient(timed)) return timed;
    }
    origins.push_back(OriginOf(program));
  }
  std::optional<Subject> plugin;
  if (origins.empty()) {
    ASSIGN_OR_RETURN(plugin, PreparePluginReference(job));
    if (plugin) origins.push_back(OriginOf(*plugin));
  }
  const auto plan = PlanMutants(origins, job.seed);
  absl::Mutex mutex;
  std::vector<Subject> alive;
  RETURN_IF_ERROR(ForEachInParallel(std::ssize(plan), job.threads(), [&](int64_t i) {
    if (absl::Now() >= deadline) return absl::OkStatus();
    Subject mutant = MutantOf(*plan[i].first, plan[i].second);
    const absl::Status compiled = CompileSubject(job, mutant);
    const absl::StatusOr<std::optional<InputResult>> failed =
        compiled.ok() ? FindFailedTest(job, mutant) : compiled;
    if (!failed.ok()) return IsTransient(failed.status()) ? failed.status() : absl::OkStatus();
    const absl::MutexLock lock(mutex);
    counts.set_tried(counts.tried() + 1);
    if (*failed) {
      counts.set_killed_by_old_tests(counts.killed_by_old_tests() + 1);
    } else {
      mutant.source.Clear();
      alive.push_back(std::move(mutant));
    }
    counted();
    return absl::OkStatus();
  }));
  return alive;
}

}  // namespace assay
