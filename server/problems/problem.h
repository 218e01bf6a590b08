#ifndef SERVER_PROBLEMS_PROBLEM_H_
#define SERVER_PROBLEMS_PROBLEM_H_

#include <cstdint>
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

// A valid input with its reference answer.
struct Case {
  Content input;
  Content answer;
  // Unknown when the answer is a stored one.
  std::optional<absl::Duration> reference_time;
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
};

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

  // `size` is from 1 to kFullSize.
  virtual absl::StatusOr<std::string> Generate(uint64_t seed, int size, const StopToken& stop) = 0;

  // `index` is a position in description().tests().
  virtual absl::StatusOr<Case> GetTest(int index, const StopToken& stop) = 0;

  // Runs the problem's own checker. Needs description().has_checker().
  virtual Results<Ruling> RunChecker(std::span<const Attempt> attempts, const StopToken& stop) = 0;

  // Gives up the processes and memory that have not been used for `age`.
  virtual void ReleaseIdle(absl::Duration age) = 0;
};

}  // namespace assay

#endif  // SERVER_PROBLEMS_PROBLEM_H_
