#include "server/analysis/verify_state.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/judging/check.h"
#include "server/task/subtasks.h"

namespace assay {
namespace {

class StateChecker {
 public:
  StateChecker(const Task& task, const StopToken& stop)
      : task_(task), used_(Fresh()), stop_(stop) {}

  // Each input goes to the used process twice, since marks that it left show best on itself.
  absl::Status Check(const Test& test) {
    ASSIGN_OR_RETURN(const std::string input, InputOf(test));
    Expected expected = {.input = input};
    ASSIGN_OR_RETURN(expected.solved, Fresh().jury->Solve({input}, stop_).front());
    ASSIGN_OR_RETURN(expected.result, ResultOf(Fresh(), expected.solved, expected.solved.answer));
    ASSIGN_OR_RETURN(expected.subtasks,
                     SubtasksOf(Fresh(), {.input = expected.solved.input}, stop_));
    for (int round = 0; round < 2; ++round) {
      absl::Status same = CheckAgain(expected);
      if (same.ok()) continue;
      if (IsTransient(same)) return same;
      return ProblemError(
          absl::StrCat("the plugin keeps state, so it must not be stateless: after other inputs, ",
                       same.message()));
    }
    return absl::OkStatus();
  }

 private:
  // What new processes say of an input.
  struct Expected {
    std::string input;
    Case solved;
    CheckResult result;
    std::vector<int> subtasks;
  };

  Task Fresh() const {
    return {.description = task_.description,
            .subtasks = task_.subtasks,
            .jury = task_.jury->Restarted()};
  }

  absl::Status CheckAgain(const Expected& expected) {
    ASSIGN_OR_RETURN(const Case again, used_.jury->Solve({expected.input}, stop_).front());
    ASSIGN_OR_RETURN(const CheckResult result, ResultOf(used_, expected.solved, again.answer));
    if (result.verdict != expected.result.verdict || result.score != expected.result.score) {
      return ProblemError("it answers or checks differently: " + result.reason);
    }
    ASSIGN_OR_RETURN(const std::vector<int> subtasks,
                     SubtasksOf(used_, {.input = again.input}, stop_));
    return subtasks == expected.subtasks ? absl::OkStatus()
                                         : ProblemError("it finds other subtasks");
  }

  absl::StatusOr<CheckResult> ResultOf(const Task& task, const Case& test, const Content& output) {
    return CheckOutput(task, {.test = test, .output = output}, stop_);
  }

  absl::StatusOr<std::string> InputOf(const Test& test) {
    if (const Content* const text = std::get_if<Content>(&test.input)) {
      return text->Read(text->Size());
    }
    const Recipe& recipe = std::get<Recipe>(test.input);
    ASSIGN_OR_RETURN(Generated made, Fresh().jury->Generate(recipe, stop_));
    ASSIGN_OR_RETURN(const Generated again, used_.jury->Generate(recipe, stop_));
    if (made.input == again.input) return std::move(made.input);
    return ProblemError("it is made differently in a process that has made others");
  }

  const Task& task_;
  const Task used_;
  const StopToken& stop_;
};

}  // namespace

absl::StatusOr<std::string> VerifyState(const Task& task, const StopToken& stop) {
  // Each input takes up to four new processes.
  constexpr size_t kMostTests = 50;
  constexpr int kSizeStep = 10;
  std::vector<Test> tests;
  for (const Test& test : task.tests) {
    if (!test.given_answer && tests.size() < kMostTests) tests.push_back(test);
  }
  for (int size = kFullSize; size > 0; size -= kSizeStep) {
    tests.push_back({.name = absl::StrCat("seed ", size),
                     .input = Recipe{.seed = static_cast<uint64_t>(size), .size = size}});
  }
  StateChecker checker(task, stop);
  for (const Test& test : tests) RETURN_IF_ERROR(InContext(test.name, checker.Check(test)));
  return absl::StrCat(tests.size(), " inputs get the same answers in one process as in new ones");
}

}  // namespace assay
