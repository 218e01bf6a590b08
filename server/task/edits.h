// What an operator changes in a task. Each edit gives a new revision, unless it is empty.

#ifndef SERVER_TASK_EDITS_H_
#define SERVER_TASK_EDITS_H_

#include <set>
#include <string>
#include <vector>

#include "assay/v1/problem_definition.pb.h"
#include "server/task/task.h"

namespace assay {

struct AddedTest {
  std::string name;
  // Not yet through CleanInput.
  std::string input;
};

// The task with these tests after its own.
Task WithAddedTests(Task task, const std::vector<AddedTest>& added);

// Names that the task lacks are passed over. It fails if a group's worth would change.
absl::StatusOr<Task> WithoutTests(Task task, const std::set<std::string>& names);

// Each has its input and answer inline and clean. It replaces the test of its name, or is appended.
absl::StatusOr<Task> WithGivenTests(Task task, std::vector<v1::TestDefinition> given);

absl::StatusOr<Task> WithSettings(Task task, const v1::ProblemSettings& settings);

// The task as one submission sees it, with the same revision: all samples run, and give no points.
Task WithOnlySamples(Task task);

}  // namespace assay

#endif  // SERVER_TASK_EDITS_H_
