#ifndef SERVER_TASK_TASK_H_
#define SERVER_TASK_TASK_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "assay/v1/problem.pb.h"
#include "server/task/code.h"
#include "server/task/group.h"
#include "server/task/harness.h"
#include "server/task/jury.h"
#include "server/task/solution.h"
#include "server/task/test.h"

namespace assay {

// Data that tests a task's own validators and checker.
struct ValidatorTest {
  Test test;
  // If set, the checker is tested on this output. Otherwise the validators are, on the input.
  std::optional<StoredFile> output;
  bool is_valid = false;
};

// A property of a task's data that `verify` can check.
enum class DataCheck {
  // The reference agrees with the samples' stated answers.
  kSamples,
  // On each test, the reference's answer is accepted and nonsense is not.
  kTests,
  // The same holds for generated inputs of every size.
  kGenerator,
  // A seed always gives the same input.
  kSeeds,
  // No answer depends on the inputs that came before.
  kState,
  // Each subtask has a test, and each test a subtask.
  kSubtasks,
  // Some test reaches each bound of the validator. This one only warns.
  kBounds,
  // Each allowance is for a language that this host knows. This one only warns, too.
  kAllowances,
  // The jury's programs compile.
  kPrograms,
  // Each harness compiles with one of its examples.
  kHarnesses,
  // Each test can be made, and the validators accept it.
  kInputs,
  // The checker rejects nonsense on some test.
  kChecker,
  kValidatorTests,
  // The time limit is stated, or can be derived.
  kTimeLimit,
  // Nothing is in `broken_rules`.
  kFormat,
  // Nothing is in `left_out`.
  kNothingLeftOut,
};

// How a time limit relates to the times of a task's solutions.
struct TimeRules {
  // A derived limit is the slowest time on any `fast_tests` multiplied by this, and rounded up to a
  // multiple of `step`.
  double fast_factor = 2;
  absl::Duration step = absl::Seconds(1);
  // A solution should need this many times the limit on its `slow_tests`.
  double slow_factor = 1;
  // Whether `verify` fails a solution for missing either margin. Otherwise, a solution that is
  // meant to fail may take `slow_factor` times the limit to do so.
  bool are_binding = false;
};

inline constexpr int kMaxTests = 10'000;
inline constexpr int kRevisionLength = 16;
inline constexpr int kMaxShownSamples = 20;
inline constexpr int64_t kMaxShownSampleBytes = 64 << 10;

// One revision of a problem, whatever it came from. It is shared as a const, and an edit makes a
// new one.
struct Task {
  const std::string& id() const { return description.id(); }
  // A hash of the content.
  const std::string& revision() const { return description.revision(); }

  // What callers are told, which includes the limits, allowances, macros and comparison.
  v1::Problem description;

  // In the order of `description.tests`.
  std::vector<Test> tests;
  // The tests as the leaves of a tree.
  Group groups;
  // If there are any, `groups` only lists the tests, and GroupBySubtask gives the tree. That needs
  // every input, which would make loading slow.
  std::vector<Subtask> subtasks;
  // For an input that is not one of the tests.
  TestSettings usual_settings;
  // How often a program may run on one test.
  int passes = 1;

  // Only an export needs it: Assay ranks nothing.
  bool lower_scores_are_better = false;

  Harnesses harnesses;
  // The language to use, where it is installed, in place of the one that a file's extension gives.
  std::map<std::string, std::string> substitutes;
  std::optional<int64_t> max_source_bytes;
  // Whether the output limit holds even where an answer comes close to it.
  bool output_limit_is_exact = false;

  // The language whose allowance the reference has on its time, if any.
  std::string reference_language;
  std::vector<Solution> solutions;
  TimeRules time_rules;
  // What its format promises, in the order in which `verify` checks it.
  std::vector<DataCheck> data_checks;
  std::vector<ValidatorTest> validator_tests;
  // The parts that are never used, each with the reason.
  std::vector<std::string> left_out;
  // Where it breaks its format's rules and can be judged all the same.
  std::vector<std::string> broken_rules;

  bool has_validator = false;
  bool has_generator = false;
  // Whether the validator gives every input one layout, which an operator's tests then get too.
  bool has_canonical_layout = false;
  JuryPrograms programs;
  Constants constants;
  // Null if it has no stored file.
  std::shared_ptr<TaskFiles> files;
  std::shared_ptr<Jury> jury;
};

using TaskPtr = std::shared_ptr<const Task>;

// `index` is a position in `task.tests`. An invalid test is the problem's fault.
absl::StatusOr<Case> LoadTest(const Task& task, int index, const StopToken& stop);

// The same, but an added test that the validator rejects is INVALID_ARGUMENT.
absl::StatusOr<Case> LoadTestUnlessInvalid(const Task& task, int index, const StopToken& stop);

// A position in `task.tests`, or NOT_FOUND.
absl::StatusOr<int> FindTest(const Task& task, std::string_view name);

// For each test, the names of the innermost groups that have it, in order.
std::vector<std::vector<std::string>> AllGroupsOfTests(const Task& task);
// The first of those, or "".
std::vector<std::string> GroupsOfTests(const Task& task);

// Lists a test's data among the problem's samples, if it is small enough and there is room.
void ShowSample(std::string_view input, std::string_view answer, Test& test, v1::Problem& problem);

// Whether a test needs a place in `task.groups` to earn points.
inline bool GroupsGivePoints(const Task& task) {
  return task.description.has_scoring() && task.subtasks.empty();
}

// Whether `usual_settings` run and check an input as every secret test is run and checked.
// Otherwise a new input could get rules that are meant for none like it.
bool AreTestsJudgedAlike(const Task& task);

// A program's files by name, with the task's constants in them.
absl::StatusOr<std::map<std::string, std::string>> ReadCodeFiles(
    const Task& task, const std::map<std::string, StoredFile>& files, const StopToken& stop);

// What a contestant would get in the reference's language.
v1::Limits ReferenceLimits(const Task& task);

// These refuse a task without that capability, as the caller's fault.
absl::Status RequireValidator(const Task& task);
absl::Status RequireGenerator(const Task& task);
absl::Status RequireSamples(const Task& task);

// The task of a program that is run without a problem. It has limits, and no tests or jury.
TaskPtr TaskWithoutProblem();

}  // namespace assay

#endif  // SERVER_TASK_TASK_H_
