#ifndef SERVER_PROBLEMS_PROBLEM_H_
#define SERVER_PROBLEMS_PROBLEM_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/os/stop_token.h"
#include "server/text/content.h"

namespace assay {

// One result for each item of a batch, in order.
template <typename T>
using Results = std::vector<absl::StatusOr<T>>;

// What may differ between the tests of a package.
struct TestSettings {
  enum class Marks { kIgnored, kOptional, kRequired };

  // For the contestant's program.
  std::vector<std::string> arguments;
  std::vector<std::string> checker_arguments;
  // By the validator's name, or under "" for all.
  std::map<std::string, std::vector<std::string>> validator_arguments;
  // In place of the problem's.
  std::optional<v1::Comparison> comparison;
  // What becomes of the points that a checker gives.
  Marks marks = Marks::kIgnored;
  std::optional<double> full_score;
  // For a test whose score stands for its whole group's.
  double score_factor = 1;
};

// A valid input with its reference answer.
struct Case {
  Content input;
  Content answer;
  // Unknown when the answer is a stored one.
  std::optional<absl::Duration> reference_time;
  // Null for a plugin. They belong to the problem.
  const TestSettings* settings = nullptr;
  // The files that the checker left after the pass before this one, by name.
  std::shared_ptr<const std::map<std::string, std::string>> notes;
};

struct Attempt {
  Case test;
  Content output;
};

// The result of checking an output.
struct Ruling {
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
  std::string reason;
  std::optional<v1::Difference> difference;
  absl::Duration check_time;
  // Set if the checker gave points.
  std::optional<double> score;
  // Set if the program has to run again, on this.
  std::shared_ptr<const Case> next_pass;
};

// Whether a verdict lets judging go on.
inline bool Passes(v1::Verdict verdict) {
  return verdict == v1::VERDICT_ACCEPTED || verdict == v1::VERDICT_PARTIALLY_ACCEPTED;
}

// A generator's random choices, as solver.proto describes them.
using Draws = std::vector<uint64_t>;

// The fields of a SolverRequest.Generate.
struct Recipe {
  uint64_t seed = 0;
  int size = 100;
  bool record = false;
  const Draws* replay = nullptr;
};

struct Generated {
  std::string input;
  // Unset if they were not asked for, or the generator cannot tell.
  std::optional<Draws> draws;
};

class Jury;

// One revision of a problem. Thread-safe.
//
// INVALID_ARGUMENT always means the caller's input or output. Whatever goes wrong in the problem's
// own code or data is INTERNAL.
class Problem {
 public:
  static constexpr int kFullSize = 100;
  static constexpr int kRevisionLength = 16;

  virtual ~Problem() = default;

  virtual const v1::Problem& description() const = 0;

  // Validates and solves inputs that have been through CleanInput.
  virtual Results<Case> Solve(std::vector<std::string> inputs, const StopToken& stop) = 0;

  // FAILED_PRECONDITION if the problem has no generator.
  virtual absl::StatusOr<Generated> Generate(const Recipe& recipe, const StopToken& stop) = 0;

  // `index` is a position in description().tests().
  virtual absl::StatusOr<Case> GetTest(int index, const StopToken& stop) = 0;

  // Runs the problem's own checker. Needs description().has_checker().
  virtual Results<Ruling> RunChecker(std::span<const Attempt> attempts, const StopToken& stop) = 0;

  // Null for a plugin.
  virtual Jury* jury() = 0;

  // Gives up the processes and memory that have not been used for `age`.
  virtual void ReleaseIdle(absl::Duration age) = 0;
};

}  // namespace assay

#endif  // SERVER_PROBLEMS_PROBLEM_H_
