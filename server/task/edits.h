// What an operator changes in a task. Each edit gives a new revision.

#ifndef SERVER_TASK_EDITS_H_
#define SERVER_TASK_EDITS_H_

#include <string>
#include <vector>

#include "server/task/task.h"

namespace assay {

struct AddedTest {
  std::string name;
  // Not yet through CleanInput.
  std::string input;
};

// The task with these tests after its own. Without any, the revision stays.
Task WithAddedTests(Task task, const std::vector<AddedTest>& added);

}  // namespace assay

#endif  // SERVER_TASK_EDITS_H_
