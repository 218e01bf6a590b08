// The one header that a plugin includes. It needs only the standard library.
//
// A plugin defines DefineSolver(), and the SDK supplies main(). See docs/plugins.md.

#ifndef SOLVERS_SDK_SOLVER_H_
#define SOLVERS_SDK_SOLVER_H_

#include <any>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "solvers/sdk/random.h"  // IWYU pragma: export
#include "solvers/sdk/reader.h"  // IWYU pragma: export
#include "solvers/sdk/writer.h"  // IWYU pragma: export

namespace assay::sdk {

struct Sample {
  std::string input;
  std::string answer;
};

// A test that contestants' programs must pass: `input`, or without one, the generator's input for
// `seed` and `size`.
struct PlannedTest {
  std::string name;
  std::optional<std::string> input;
  uint64_t seed = 0;
  int size = Random::kFullSize;
};

// How outputs are compared when there is no Check. See docs/comparison.md.
struct Comparison {
  enum class Mode { kTokens, kLines, kExact };
  Mode mode = Mode::kTokens;
  bool ignore_case = false;
  std::optional<double> absolute_tolerance;
  std::optional<double> relative_tolerance;
};

struct Description {
  std::string title;
  std::string summary;
  std::chrono::milliseconds time_limit = std::chrono::seconds(1);
  int memory_limit_mib = 256;
  Comparison comparison;
  std::vector<Sample> samples;
  // The samples are tests too, and come first.
  std::vector<PlannedTest> tests;
};

// A problem, made of plain functions:
//
//   Input Parse(Reader& in);
//   Answer Solve(const Input& input);  // Written as one line.
//     or void Solve(const Input& input, Writer& out);
//   void Generate(Random& random, Writer& out);
//   void Check(const Input& input, Reader& answer, Reader& output);  // Optional.
//
// Check is for problems with several right answers. An error in `output`, or anything unread there,
// is a wrong answer. An error in `answer` is the judge's failure.
class Solver {
 public:
  template <typename Input, typename SolveFunction>
  Solver(Description description, Input (*parse)(Reader&), SolveFunction solve,
         void (*generate)(Random&, Writer&),
         std::type_identity_t<void (*)(const Input&, Reader&, Reader&)> check = nullptr)
      : description_(std::move(description)), parse_(parse), generate_(generate) {
    solve_ = [solve](const std::any& input, Writer& out) {
      if constexpr (std::is_invocable_v<SolveFunction, const Input&, Writer&>) {
        solve(std::any_cast<const Input&>(input), out);
      } else {
        out.Line(solve(std::any_cast<const Input&>(input)));
      }
    };
    if (check == nullptr) return;
    check_ = [check](const std::any& input, Reader& answer, Reader& output) {
      check(std::any_cast<const Input&>(input), answer, output);
    };
  }

  struct Solution {
    // Empty for a valid input.
    std::string input_error;
    std::string answer;
    // Without parsing.
    std::chrono::nanoseconds time{};
  };

  // The output is right if both are empty.
  struct Ruling {
    std::string judge_error;
    std::string output_error;
  };

  const Description& description() const { return description_; }
  bool has_check() const { return check_ != nullptr; }

  Solution Solve(std::string_view input) const;
  std::string Generate(uint64_t seed, int size = Random::kFullSize) const {
    return Generate(Random(seed, size));
  }
  std::string Generate(Random random) const;
  // Needs has_check().
  Ruling Check(std::string_view input, std::string_view answer, std::string_view output) const;

 private:
  Description description_;
  std::function<std::any(Reader&)> parse_;
  std::function<void(const std::any&, Writer&)> solve_;
  void (*generate_)(Random&, Writer&);
  std::function<void(const std::any&, Reader&, Reader&)> check_;
};

Solver DefineSolver();

}  // namespace assay::sdk

#endif  // SOLVERS_SDK_SOLVER_H_
