#include "server/task/subtasks.h"

#include <algorithm>
#include <utility>

#include "server/os/host.h"
#include "server/os/parallel.h"

namespace assay {
namespace {

Group WithoutMembers(const Subtask& subtask) {
  if (!subtask.name.empty()) {
    return {.name = subtask.name, .scores = Group::Scores::kMin, .factor = subtask.points};
  }
  return {.scores = Group::Scores::kMean,
          .factor = subtask.points,
          .verdicts = Group::Verdicts::kAlwaysAccept,
          .stop_at_failure = false};
}

}  // namespace

absl::StatusOr<std::vector<int>> SubtasksOf(const Task& task, const Test& test,
                                            const StopToken& stop) {
  if (task.subtasks.empty()) return std::vector<int>();
  if (task.subtasks.front().name.empty()) {
    if (test.is_added) RETURN_IF_ERROR(task.jury->MakeTest(test, stop).status());
    return test.is_sample ? std::vector<int>() : std::vector{0};
  }
  ASSIGN_OR_RETURN(InputFacts facts, task.jury->Inspect(test, stop));
  const auto is_known = [&](int at) { return at >= 0 && at < std::ssize(task.subtasks); };
  if (std::ranges::all_of(facts.subtasks, is_known)) return std::move(facts.subtasks);
  return ProblemError(task.id() + " puts a test into a subtask that it does not have");
}

absl::Status RequireSubtask(const Task& task, const Test& test, const StopToken& stop) {
  if (task.subtasks.empty() || test.is_sample) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<int> subtasks, SubtasksOf(task, test, stop));
  if (!subtasks.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError("the input is in no subtask, and so would count for nothing");
}

absl::StatusOr<Group> GroupBySubtask(const Task& task, const StopToken& stop) {
  std::vector<std::vector<int>> found(task.tests.size());
  RETURN_IF_ERROR(ForEachInParallel(std::ssize(found), CoreCount(), [&](int64_t i) {
    const Test& test = task.tests[i];
    const absl::StatusOr<std::vector<int>> subtasks = SubtasksOf(task, test, stop);
    if (subtasks.ok()) found[i] = *subtasks;
    // An operator's test that has become invalid must not stop all judging.
    const bool is_operators = test.is_added || test.given_answer;
    if (is_operators && absl::IsInvalidArgument(subtasks.status())) return absl::OkStatus();
    return BlameProblem("", subtasks.status());
  }));

  Group root = {.verdicts = Group::Verdicts::kAlwaysAccept, .stop_at_failure = false};
  std::vector<Group> groups(task.subtasks.size());
  std::ranges::transform(task.subtasks, groups.begin(), WithoutMembers);
  for (int test = 0; test < std::ssize(found); ++test) {
    // A sample outside the subtasks earns nothing, yet a program that fails it is not right.
    if (found[test].empty()) {
      root.members.push_back(
          {.members = {{.test = test}}, .factor = 0, .counts = task.tests[test].is_sample});
    }
    for (const int position : found[test]) {
      groups[position].members.push_back({.test = test, .score_if_passed = 1});
    }
  }
  for (Group& group : groups) {
    if (group.members.empty()) {
      return ProblemError(group.name.empty() ? task.id() + " has no test but samples to score"
                                             : "the subtask " + group.name + " has no test");
    }
    root.members.push_back(std::move(group));
  }
  return root;
}

}  // namespace assay
