// Tests that an operator has added to a problem: one file each, in a folder of that problem's own.

#ifndef SERVER_PROBLEMS_ADDED_TESTS_H_
#define SERVER_PROBLEMS_ADDED_TESTS_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/os/file.h"
#include "server/problems/problem.h"
#include "server/problems/shelf.h"

namespace assay {

// Keeps an input in `folder` of the shelf, unless it is there already. Returns the name of its
// test.
absl::StatusOr<std::string> SaveAddedTest(Shelf& shelf, const Path& folder, std::string_view input);

// A new revision with the folder's tests after the problem's own, or `problem` if there are none.
absl::StatusOr<std::shared_ptr<Problem>> WithAddedTests(std::shared_ptr<Problem> problem,
                                                        const Path& folder);

}  // namespace assay

#endif  // SERVER_PROBLEMS_ADDED_TESTS_H_
