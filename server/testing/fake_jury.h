#ifndef SERVER_TESTING_FAKE_JURY_H_
#define SERVER_TESTING_FAKE_JURY_H_

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "server/task/jury.h"

namespace assay {

// The jury of a problem whose answer is its input. An input that starts with "bad" is not valid.
// Its checker, interactor and grader give scripted results. It is for one thread.
struct FakeJury final : Jury {
  // The test's input must be a Content.
  absl::StatusOr<Case> MakeTest(const Test& test, const StopToken& stop) override;
  Results<Case> Solve(std::vector<std::string> inputs, const StopToken& stop) override;
  absl::Status Validate(const Case& test, const StopToken& stop) override;
  // The input is the seed.
  absl::StatusOr<Generated> Generate(const Recipe& recipe, const StopToken& stop) override;
  Results<CheckResult> Check(std::span<const OutputToCheck> outputs,
                             const StopToken& stop) override;
  absl::StatusOr<CheckedRun> Interact(const Case& test, const RunSpec& program,
                                      const StopToken& stop) override;
  absl::StatusOr<Grade> GradeGroup(const Group& group, std::span<const Grade> members,
                                   const StopToken& stop) override;
  // An input is in the subtasks whose positions are among its characters, and has its `bounds`.
  absl::StatusOr<InputFacts> Inspect(const Test& test, const StopToken& stop) override;

  // Each call takes the first one, and is an error if there is none.
  std::deque<absl::StatusOr<CheckResult>> check_results;
  std::deque<absl::StatusOr<CheckedRun>> interactions;
  std::deque<absl::StatusOr<Grade>> grades;

  // By the test's name.
  std::map<std::string, std::vector<InputFacts::Bound>> bounds;

  // What the last call of GradeGroup was given.
  std::vector<Grade> graded_members;
};

}  // namespace assay

#endif  // SERVER_TESTING_FAKE_JURY_H_
