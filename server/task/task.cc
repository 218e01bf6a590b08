#include "server/task/task.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/task/limits.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/suggest.h"

namespace assay {

namespace {

void NoteGroups(const Group& group, const std::string& outer,
                std::vector<std::vector<std::string>>& names) {
  if (group.test >= 0 && !outer.empty()) names[group.test].push_back(outer);
  for (const Group& member : group.members) {
    NoteGroups(member, group.name.empty() ? outer : group.name, names);
  }
}

}  // namespace

absl::StatusOr<Case> LoadTest(const Task& task, int index, const StopToken& stop) {
  absl::StatusOr<Case> test = LoadTestUnlessInvalid(task, index, stop);
  return absl::IsInvalidArgument(test.status()) ? BlameProblem("", test.status()) : test;
}

absl::StatusOr<Case> LoadTestUnlessInvalid(const Task& task, int index, const StopToken& stop) {
  const Test& test = task.tests[index];
  if (!test.given_answer) {
    absl::StatusOr<Case> made = task.jury->MakeTest(test, stop);
    if (made.ok()) made->name = test.name;
    if (test.is_added && absl::IsInvalidArgument(made.status())) return made;
    return BlameProblem("", std::move(made));
  }
  Case given = {.name = test.name,
                .input = std::get<Content>(test.input),
                .answer = *test.given_answer,
                .settings = &test.settings};
  if (task.programs.trims_for_checkers) {
    ASSIGN_OR_RETURN(const std::string answer, given.answer.Read(given.answer.Size()));
    given.answer_for_checkers = Content::Own(TrimLineEnds(answer));
  }
  return given;
}

absl::StatusOr<int> FindTest(const Task& task, std::string_view name) {
  const auto& names = task.description.tests();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  return absl::NotFoundError(
      absl::StrCat(task.id(), " has no test ", Quote(name),
                   DidYouMean(name, std::vector<std::string>(names.begin(), names.end()))));
}

std::vector<std::vector<std::string>> AllGroupsOfTests(const Task& task) {
  std::vector<std::vector<std::string>> names(task.tests.size());
  NoteGroups(task.groups, "", names);
  return names;
}

std::vector<std::string> GroupsOfTests(const Task& task) {
  std::vector<std::string> firsts;
  for (const auto& names : AllGroupsOfTests(task))
    firsts.push_back(names.empty() ? "" : names.front());
  return firsts;
}

void ShowSample(std::string_view input, std::string_view answer, Test& test, v1::Problem& problem) {
  if (problem.interactive() || problem.samples_size() >= kMaxShownSamples ||
      std::max(std::ssize(input), std::ssize(answer)) > kMaxShownSampleBytes) {
    return;
  }
  test.sample_position = problem.samples_size();
  v1::Sample& sample = *problem.add_samples();
  sample.set_input(input);
  sample.set_answer(answer);
}

absl::StatusOr<std::map<std::string, std::string>> ReadCodeFiles(
    const Task& task, const std::map<std::string, StoredFile>& files, const StopToken& stop) {
  std::map<std::string, std::string> texts;
  for (const auto& [name, stored] : files) {
    ASSIGN_OR_RETURN(const Content file, task.files->Open(stored, stop));
    ASSIGN_OR_RETURN(const std::string text, BlameProblem(name, file.Read(64 * kMiB)));
    ASSIGN_OR_RETURN(texts[name], BlameProblem(name, WithConstants(text, task.constants)));
  }
  return texts;
}

v1::Limits ReferenceLimits(const Task& task) {
  const auto& allowances = task.description.allowances();
  const auto found = allowances.find(task.reference_language);
  return WithAllowance(task.description.limits(),
                       found == allowances.end() ? v1::Allowance() : found->second);
}

bool AreTestsJudgedAlike(const Task& task) {
  const auto rules = [&](const TestSettings& settings) {
    // A testlib checker is only told the test's group.
    const bool is_kattis = task.programs.convention == JuryPrograms::Convention::kKattis;
    return std::tuple(
        settings.arguments, is_kattis ? settings.checker_arguments : std::vector<std::string>(),
        settings.comparison.value_or(task.description.comparison()).SerializeAsString());
  };
  return std::ranges::all_of(task.tests, [&](const Test& test) {
    return test.is_sample || test.settings.is_static ||
           rules(test.settings) == rules(task.usual_settings);
  });
}

absl::Status RequireValidator(const Task& task) {
  if (task.has_validator) return absl::OkStatus();
  return absl::FailedPreconditionError(task.id() +
                                       " has no validator to say whether an input is fair");
}

absl::Status RequireGenerator(const Task& task) {
  if (task.has_generator) return absl::OkStatus();
  return absl::FailedPreconditionError(task.id() + " has no generator that takes a seed");
}

absl::Status RequireSamples(const Task& task) {
  if (task.description.output_only())
    return absl::InvalidArgumentError(task.id() +
                                      " is output-only, so no program runs on its samples");
  if (std::ranges::any_of(task.tests, &Test::is_sample)) return absl::OkStatus();
  return absl::InvalidArgumentError(task.id() + " has no samples");
}

TaskPtr TaskWithoutProblem() {
  auto task = std::make_shared<Task>();
  task->description.mutable_limits()->mutable_cpu_time()->set_seconds(5);
  task->description.mutable_limits()->set_memory_bytes(512 * kMiB);
  task->description.add_defines(kOnlineJudge);
  return task;
}

}  // namespace assay
