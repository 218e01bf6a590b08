// The one header that a plugin includes. It needs only the standard library.
//
// A plugin defines DefineSolver(), and the SDK supplies main(). See docs/plugins.md.
//
// Plugins put their own names in this namespace, so whatever the SDK adds goes inside a class. Even
// another standard header can clash with a name, such as a global `map`. A class whose layout
// changes gets a new ABI tag, and its old layout stays in release_1.cc.

#ifndef SOLVERS_SDK_SOLVER_H_
#define SOLVERS_SDK_SOLVER_H_

#include <any>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "solvers/sdk/description.h"  // IWYU pragma: export
#include "solvers/sdk/random.h"       // IWYU pragma: export
#include "solvers/sdk/reader.h"       // IWYU pragma: export
#include "solvers/sdk/writer.h"       // IWYU pragma: export

namespace assay::sdk {

// A problem, made of plain functions:
//
//   Input Parse(Reader& in);
//   Answer Solve(const Input& input);  // Written as one line.
//     or void Solve(const Input& input, Writer& out);
//     or void Interact(const Input& input, Reader& program, Writer& reply);
//   void Generate(Random& random, Writer& out);
//   void Check(const Input& input, Reader& answer, Reader& output);  // Optional.
//
// Check is for problems with several right answers. An error in `output`, or anything unread there,
// is a wrong answer. An error in `answer` is the judge's failure. An error in `program` is
// a wrong answer too. Check and Interact may return a double from 0 to 1: the score.
class [[gnu::abi_tag("v2")]] Solver {
 public:
  // The functions, with what Parse returns as a std::any.
  struct Functions {
    std::function<std::any(Reader&)> parse;
    std::function<void(const std::any&, Writer&)> solve;
    void (*generate)(Random&, Writer&) = nullptr;
    std::function<double(const std::any&, Reader&, Reader&)> check;
    std::function<double(const std::any&, Reader&, Writer&)> interact;
    bool gives_scores = false;
  };

  Solver(Description description, Functions functions)
      : description_(std::move(description)), functions_(std::move(functions)) {}

  template <typename Input, typename SolveFunction>
  Solver(Description description, Input (*parse)(Reader&), SolveFunction solve,
         void (*generate)(Random&, Writer&),
         std::type_identity_t<void (*)(const Input&, Reader&, Reader&)> check = nullptr)
      : Solver(std::move(description), {.parse = parse, .generate = generate}) {
    SetSolve<Input>(solve);
    if (check != nullptr) functions_.check = Scoring<Input, Reader>(check);
  }

  template <typename Input, typename SolveFunction, typename CheckFunction>
    requires std::floating_point<
        std::invoke_result_t<CheckFunction, const Input&, Reader&, Reader&>>
  Solver(Description description, Input (*parse)(Reader&), SolveFunction solve,
         void (*generate)(Random&, Writer&), CheckFunction check)
      : Solver(std::move(description), parse, solve, generate) {
    functions_.check = Scoring<Input, Reader>(check);
  }

  struct Solution {
    // Empty for a valid input.
    std::string input_error;
    std::string answer;
    // CPU time, without parsing.
    std::chrono::nanoseconds time{};
    // The input as programs should get it, unless it is that already.
    std::optional<std::string> canonical_input;
  };

  // The output is right if both errors are empty.
  struct Ruling {
    std::string judge_error;
    std::string output_error;
    double score = 1;
  };

  // These three are as in solver.proto.
  struct Bound {
    std::string name;
    bool is_upper = false;
    std::string value;
    bool reached = false;
  };

  struct Inspection {
    std::string input_error;
    std::vector<int> subtasks;
    std::vector<Bound> bounds;
  };

  struct Interaction {
    Ruling ruling;
    bool reached_end = false;
    std::string transcript;
  };

  const Description& description() const { return description_; }
  bool has_check() const { return functions_.check != nullptr; }
  bool is_interactive() const { return functions_.interact != nullptr; }
  bool gives_scores() const { return functions_.gives_scores; }

  Solution Solve(std::string_view input) const;
  Inspection Inspect(std::string_view input) const;
  std::string Generate(uint64_t seed, int size = Random::kFullSize) const {
    return Generate(Random(seed, size));
  }
  std::string Generate(Random random) const;
  // Needs has_check().
  Ruling Check(std::string_view input, std::string_view answer, std::string_view output) const;
  // Needs is_interactive(). It closes the descriptor `to_program` if it accepts.
  Interaction Interact(std::string_view input, int from_program, int to_program) const;

 private:
  template <typename Input, typename Function>
  void SetSolve(Function solve) {
    if constexpr (std::is_invocable_v<Function, const Input&, Writer&>) {
      functions_.solve = [solve](const std::any& input, Writer& out) {
        solve(std::any_cast<const Input&>(input), out);
      };
    } else if constexpr (std::is_invocable_v<Function, const Input&, Reader&, Writer&>) {
      functions_.interact = Scoring<Input, Writer>(solve);
    } else {
      functions_.solve = [solve](const std::any& input, Writer& out) {
        out.Line(solve(std::any_cast<const Input&>(input)));
      };
      using Answer = std::remove_cvref_t<std::invoke_result_t<Function, const Input&>>;
      if (std::floating_point<Answer> ||
          requires { requires std::floating_point<std::ranges::range_value_t<Answer>>; }) {
        EnsureTolerance();
      }
    }
  }

  // Check or Interact, as a function that returns a score.
  template <typename Input, typename Last, typename Function>
  std::function<double(const std::any&, Reader&, Last&)> Scoring(Function function) {
    using Result = std::invoke_result_t<Function, const Input&, Reader&, Last&>;
    static_assert(std::is_void_v<Result> || std::floating_point<Result>,
                  "Check and Interact return nothing, or a double from 0 to 1");
    functions_.gives_scores = !std::is_void_v<Result>;
    return [function](const std::any& input, Reader& reader, Last& last) -> double {
      if constexpr (std::is_void_v<Result>) {
        function(std::any_cast<const Input&>(input), reader, last);
        return 1;
      } else {
        return function(std::any_cast<const Input&>(input), reader, last);
      }
    };
  }

  // No program would print a double with just the reference's digits.
  void EnsureTolerance();

  Description description_;
  Functions functions_;
};

Solver DefineSolver();

// Optional: replaces Description::macros.
Macros DefineMacros();

}  // namespace assay::sdk

#endif  // SOLVERS_SDK_SOLVER_H_
