// Tests that an operator has added to a problem: one file each, in a folder for that problem.

#ifndef SERVER_CATALOG_ADDED_TESTS_H_
#define SERVER_CATALOG_ADDED_TESTS_H_

#include <string>
#include <string_view>

#include "server/db/file_store.h"
#include "server/task/task.h"

namespace assay {

// Keeps an input as a test of problem `id`, unless it is there already. Returns the test's name.
absl::StatusOr<std::string> SaveAddedTest(FileStore& files, std::string_view id,
                                          std::string_view input);

// The task with the tests in `folder` after its own.
absl::StatusOr<TaskPtr> WithTestsIn(const Path& folder, Task task);

}  // namespace assay

#endif  // SERVER_CATALOG_ADDED_TESTS_H_
