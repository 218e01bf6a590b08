#ifndef SERVER_PROBLEMS_JURY_H_
#define SERVER_PROBLEMS_JURY_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/languages/language.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/problems/group.h"
#include "server/problems/problem.h"
#include "server/problems/solution.h"
#include "server/sandbox/run.h"
#include "server/text/content.h"

namespace assay {

// What a package says about judging, besides its description.
struct Terms {
  Group tests;
  // For each test, the first one that is just like it.
  std::vector<int> twins;
  // How often a program may run on one test.
  int passes = 1;
  // The ids of those that contestants may use. Empty for all.
  std::vector<std::string> languages;
  // What a file's extension stands for in place of the usual language, where that is installed.
  std::map<std::string, std::string> substitutes;
  std::optional<int64_t> max_source_bytes;

  std::vector<Solution> solutions;
  // A derived time limit is the slowest time by this factor, rounded up to a multiple of that step.
  double time_factor = 2;
  absl::Duration time_step = absl::Seconds(1);

  // What is in the package and is never run, each with the reason. None of it bears on a verdict.
  std::vector<std::string> left_out;
};

// A run, and the problem's ruling on it. Without a ruling, the run's own ending is the verdict.
struct Trial {
  RunResult run;
  std::optional<Ruling> ruling;
};

// Data that tests the package's own validators and checker.
struct Probe {
  std::string name;
  Case test;
  // Without it, the input is what is in question.
  std::optional<Content> output;
  bool is_valid = false;
};

// What a package has that a plugin does not. Thread-safe, with the errors of a Problem.
class Jury {
 public:
  virtual ~Jury() = default;

  virtual const Terms& terms() const = 0;

  // Runs the input validators. FAILED_PRECONDITION if there are none.
  virtual absl::Status Validate(const Case& test, const StopToken& stop) = 0;
  virtual bool has_validator() const = 0;
  virtual absl::StatusOr<std::vector<Probe>> Probes(const StopToken& stop) = 0;

  // Lets a program talk with the interactor. Needs an interactive problem.
  virtual absl::StatusOr<Trial> Interact(const Case& test, const RunSpec& program,
                                         const StopToken& stop) = 0;

  // Needs a group with `grader_arguments`.
  virtual absl::StatusOr<Grade> RunGrader(const Group& group, std::span<const Grade> members,
                                          const StopToken& stop) = 0;

  // FAILED_PRECONDITION if its language is not offered here.
  virtual absl::StatusOr<Language*> LanguageOf(const Code& code, const StopToken& stop) = 0;
  virtual absl::StatusOr<Build> Compile(const Code& code, const StopToken& stop) = 0;
  // Its validators, checkers, generators and so on.
  virtual std::vector<Code> Tools() const = 0;
};

// Whether the problem can tell a valid input from another.
inline bool CanValidate(Problem& problem) {
  return problem.jury() == nullptr || problem.jury()->has_validator();
}

inline absl::Status RequireValidator(Problem& problem) {
  if (CanValidate(problem)) return absl::OkStatus();
  return absl::FailedPreconditionError(problem.description().id() +
                                       " has no validator to say whether an input is fair");
}

}  // namespace assay

#endif  // SERVER_PROBLEMS_JURY_H_
