// Finds the subtasks of tests from their inputs.

#ifndef SERVER_TASK_SUBTASKS_H_
#define SERVER_TASK_SUBTASKS_H_

#include <vector>

#include "server/task/task.h"

namespace assay {

// Positions in `task.subtasks`. INVALID_ARGUMENT if the input is not valid.
absl::StatusOr<std::vector<int>> SubtasksOf(const Task& task, const Test& test,
                                            const StopToken& stop);

// Refuses a test that would count for nothing in a task with subtasks, unless it is a sample.
absl::Status RequireSubtask(const Task& task, const Test& test, const StopToken& stop);

// The tree to score a task with subtasks by. Tests that are in none come first, and earn
// nothing. A subtask without a test is the problem's fault, since its points would be free.
absl::StatusOr<Group> GroupBySubtask(const Task& task, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_TASK_SUBTASKS_H_
