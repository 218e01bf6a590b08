#include "server/analysis/verify_state.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/judging/check.h"

namespace assay {
namespace {

class StateChecker {
 public:
  StateChecker(const Task& task, const StopToken& stop) : task_(task), used_(task), stop_(stop) {
    used_.jury = task.jury->Restarted();
  }

  // Each input goes to the used process twice, since marks that it left show best on itself.
  absl::Status Check(const Test& test) {
    Task fresh = {.description = task_.description, .jury = task_.jury->Restarted()};
    ASSIGN_OR_RETURN(const std::string input, InputOf(test));
    ASSIGN_OR_RETURN(const Case expected, fresh.jury->Solve({input}, stop_).front());
    fresh.jury = task_.jury->Restarted();
    ASSIGN_OR_RETURN(const CheckResult first, ResultOf(fresh, expected, expected.answer));
    for (int round = 0; round < 2; ++round) {
      const absl::Status same = CheckAgain(input, expected, first);
      if (same.ok()) continue;
      if (IsTransient(same)) return same;
      return ProblemError(
          absl::StrCat("the plugin keeps state, so it must not be stateless: after other inputs, ",
                       same.message()));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status CheckAgain(const std::string& input, const Case& expected,
                          const CheckResult& first) {
    ASSIGN_OR_RETURN(const Case again, used_.jury->Solve({input}, stop_).front());
    ASSIGN_OR_RETURN(const CheckResult result, ResultOf(used_, expected, again.answer));
    if (result.verdict == first.verdict && result.score == first.score) return absl::OkStatus();
    return ProblemError("it answers or checks differently: " + result.reason);
  }

  absl::StatusOr<CheckResult> ResultOf(const Task& task, const Case& test, const Content& output) {
    return CheckOutput(task, {.test = test, .output = output}, stop_);
  }

  absl::StatusOr<std::string> InputOf(const Test& test) {
    if (const Content* const text = std::get_if<Content>(&test.input)) {
      return text->Read(text->Size());
    }
    const Recipe& recipe = std::get<Recipe>(test.input);
    ASSIGN_OR_RETURN(Generated made, task_.jury->Restarted()->Generate(recipe, stop_));
    ASSIGN_OR_RETURN(const Generated again, used_.jury->Generate(recipe, stop_));
    if (made.input == again.input) return std::move(made.input);
    return ProblemError("it is made differently in a process that has made others");
  }

  const Task& task_;
  Task used_;
  const StopToken& stop_;
};

}  // namespace

absl::StatusOr<std::string> VerifyState(const Task& task, const StopToken& stop) {
  // Each input takes three new processes.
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
