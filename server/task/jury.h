#ifndef SERVER_TASK_JURY_H_
#define SERVER_TASK_JURY_H_

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "assay/v1/submission.pb.h"
#include "server/os/stop_token.h"
#include "server/sandbox/run.h"
#include "server/task/group.h"
#include "server/task/test.h"

namespace assay {

// One result for each item of a batch, in order.
template <typename T>
using Results = std::vector<absl::StatusOr<T>>;

struct Generated {
  std::string input;
  // Unset if they were not asked for, or the generator cannot tell.
  std::optional<Draws> draws;
};

// The fields of a SolverResponse.Inspect.
struct InputFacts {
  struct Bound {
    std::string name;
    bool is_upper = false;
    std::string value;
    bool reached = false;
  };

  std::vector<int> subtasks;
  std::vector<Bound> bounds;
};

struct OutputToCheck {
  Case test;
  Content output;
};

struct CheckResult {
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
  std::string reason;
  // All that a checker wrote for the judges, of which `reason` has only the start.
  std::string feedback;
  std::optional<v1::Difference> difference;
  absl::Duration check_time;
  // Set if the checker gave points.
  std::optional<double> score;
  // In a multi-pass problem, the test for the next run of the program. Null after the last pass.
  std::shared_ptr<const Case> next_pass;
};

// A run, and the result of checking its output. If that is unset, the way in which the run ended
// gives the verdict.
struct CheckedRun {
  RunResult run;
  std::optional<CheckResult> check;
  // Whether an interactor rejected the program before it could have noticed the program's end.
  bool was_rejected_first = false;
  std::string transcript;
};

// A compiled program, for a static validator to read.
struct ProgramSource {
  // The id of its language, or of the one which that is a variant of.
  std::string language;
  // A file's name, or a class's.
  std::string entry_point;
  // Its sources, those of its harness, and what was compiled from them.
  std::map<std::string, Content> files;
};

// A test's result, for a scorer. It has no verdict if the test did not run.
struct ScoredTest {
  const Test* test;
  v1::TestResult result;
};

// The fields of a SolverResponse.Sources.
struct JurySources {
  using Program = std::map<std::string, std::string>;

  Program input_validator;
  Program output_validator;
  Program solution;
  std::string own_file;
};

// Whether a verdict lets judging go on.
inline bool Passes(v1::Verdict verdict) {
  return verdict == v1::VERDICT_ACCEPTED || verdict == v1::VERDICT_PARTIALLY_ACCEPTED;
}

// Settles who is to blame for how an interaction ended. `read_result` gives the interactor's word.
absl::StatusOr<CheckedRun> ConcludeInteraction(
    RunResult program, bool interactor_decided,
    absl::FunctionRef<absl::StatusOr<CheckResult>()> read_result);

// A task's own code: sandboxed programs, or a plugin process. The task's fields say which methods
// it has. An input or output that it refuses is the caller's fault, as INVALID_ARGUMENT.
// Thread-safe.
class Jury {
 public:
  virtual ~Jury() = default;

  // Opens a test's files, and makes those that are not stored. `test` must outlive the result.
  // An error names the test.
  virtual absl::StatusOr<Case> MakeTest(const Test& test, const StopToken& stop) = 0;

  // Validates and solves inputs that have been through CleanInput. A case has its input in the
  // layout that programs should get.
  virtual Results<Case> Solve(std::vector<std::string> inputs, const StopToken& stop) = 0;

  // Needs `has_validator`.
  virtual absl::Status Validate(const Case& test, const StopToken& stop) = 0;

  // Needs `has_generator`.
  virtual absl::StatusOr<Generated> Generate(const Recipe& recipe, const StopToken& stop) = 0;

  // Needs `description.checker`.
  virtual Results<CheckResult> Check(std::span<const OutputToCheck> outputs,
                                     const StopToken& stop) = 0;

  // Needs `description.interactive`.
  virtual absl::StatusOr<CheckedRun> Interact(const Case& /*test*/, const RunSpec& /*program*/,
                                              const StopToken& /*stop*/) {
    return ProblemError("the problem has no interactor");
  }

  // Needs a group with `grader_arguments`.
  virtual absl::StatusOr<Grade> GradeGroup(const Group& /*group*/,
                                           std::span<const Grade> /*members*/,
                                           const StopToken& /*stop*/) {
    return ProblemError("the problem has no grader");
  }

  // Needs `programs.scorer`.
  virtual absl::StatusOr<double> ScoreProgram(std::span<const ScoredTest> /*tests*/,
                                              const StopToken& /*stop*/) {
    return ProblemError("the problem has no scorer");
  }

  // Needs a test that `is_static`.
  virtual absl::StatusOr<CheckResult> CheckSource(const Case& /*test*/,
                                                  const ProgramSource& /*program*/,
                                                  const StopToken& /*stop*/) {
    return ProblemError("the problem has no static validator");
  }

  // Needs named subtasks, or DataCheck::kBounds. Asking again costs little.
  virtual absl::StatusOr<InputFacts> Inspect(const Test& /*test*/, const StopToken& /*stop*/) {
    return ProblemError("the problem cannot inspect inputs");
  }

  // The code that is not among the task's `programs`, as far as it can be had.
  virtual absl::StatusOr<JurySources> Sources(const StopToken& /*stop*/) { return JurySources(); }

  // Needs DataCheck::kState. The same code, in processes that have seen no input yet.
  virtual std::shared_ptr<Jury> Restarted() const { return nullptr; }

  // Gives up the processes and memory that have not been used for `age`.
  virtual void ReleaseIdle(absl::Duration /*age*/) {}
};

}  // namespace assay

#endif  // SERVER_TASK_JURY_H_
