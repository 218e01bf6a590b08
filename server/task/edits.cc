#include "server/task/edits.h"

#include "server/text/decode.h"
#include "server/text/sha256.h"

namespace assay {

Task WithAddedTests(Task task, const std::vector<AddedTest>& added) {
  if (added.empty()) return task;
  Sha256 revision;
  revision.AddField(task.revision());
  for (const auto& [name, input] : added) {
    revision.AddField(input);
    task.groups.members.push_back({.test = static_cast<int>(task.tests.size())});
    task.tests.push_back(
        {.name = name, .input = Content::Own(CleanInput(input)), .settings = task.usual_settings});
    task.description.add_tests(name);
  }
  task.description.set_test_count(task.description.tests_size());
  task.description.set_revision(revision.Finish().substr(0, kRevisionLength));
  return task;
}

}  // namespace assay
