// What a plugin says of its problem.

#ifndef SOLVERS_SDK_DESCRIPTION_H_
#define SOLVERS_SDK_DESCRIPTION_H_

#include <any>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include "solvers/sdk/random.h"
#include "solvers/sdk/writer.h"

namespace assay::sdk {

struct Sample {
  std::string input;
  // Empty in an interactive problem.
  std::string answer;
};

// A test that contestants' programs must pass: `input`, or what `make` writes, or else the
// generator's input for `seed` and `size`.
struct [[gnu::abi_tag("v2")]] PlannedTest {
  // A function and the arguments to call it with, after a Random and a Writer.
  struct Call {
    Call() = default;
    template <typename Function, typename... Arguments>
      requires std::invocable<Function, Random&, Writer&, const Arguments&...>
    Call(Function function, Arguments... arguments)  // NOLINT(google-explicit-constructor)
        : run([=](Random& random, Writer& out) { function(random, out, arguments...); }) {}

    std::function<void(Random&, Writer&)> run;
  };

  std::string name;
  std::optional<std::string> input;
  uint64_t seed = 0;
  int size = Random::kFullSize;
  // Such as {MakeTree, 200000, Random::Shape::kPath}. It is called when the test is needed, and its
  // seed follows from `name` and `seed`.
  Call make;
};

// How outputs are compared when there is no Check. See docs/comparison.md.
struct Comparison {
  enum class Mode { kTokens, kLines, kExact };
  Mode mode = Mode::kTokens;
  bool ignore_case = false;
  std::optional<double> absolute_tolerance;
  std::optional<double> relative_tolerance;
};

// What is defined for contestants' programs. See "Macros" in docs/languages.md.
struct Macros {
  bool online_judge = true;
  std::vector<std::string> others;
};

struct [[gnu::abi_tag("v2")]] Description {
  // A limit becomes factor * limit + extra.
  struct Allowance {
    double time_factor = 1;
    std::chrono::milliseconds extra_time{0};
    double memory_factor = 1;
    int extra_memory_mib = 0;
  };

  // A function from what Parse returns to a bool. Its parameter's type must be named, not `auto`.
  class Predicate {
   public:
    Predicate() = default;
    template <typename Function>
      requires requires(Function function) { std::function(function); }
    Predicate(Function function)  // NOLINT(google-explicit-constructor)
        : Predicate(std::function(function), nullptr) {}

    // Whether it is a function of this type. An empty one takes any, and holds for all.
    bool Takes(const std::type_info& type) const { return type_ == nullptr || *type_ == type; }
    bool Holds(const std::any& input) const { return type_ == nullptr || holds_(input); }

   private:
    template <typename Input>
    Predicate(std::function<bool(Input)> holds, std::nullptr_t)
        : type_(&typeid(Input)), holds_([holds = std::move(holds)](const std::any& input) {
            return holds(std::any_cast<const std::remove_cvref_t<Input>&>(input));
          }) {}

    const std::type_info* type_ = nullptr;
    std::function<bool(const std::any&)> holds_;
  };

  // Has every test whose input `includes` holds for. It gives its points, times the lowest score on
  // any of them.
  struct Subtask {
    std::string name;
    double points = 0;
    Predicate includes;
  };

  // Files to compile with every program in one language. The fields are as in problem.proto.
  struct Harness {
    std::string language;
    // Each is a name and a text.
    std::vector<std::pair<std::string, std::string>> files;
    std::string entry_point;
    std::string solution_file;
    std::vector<std::string> public_files;
    std::string example;
  };

  std::string title;
  std::string summary;
  std::chrono::milliseconds time_limit = std::chrono::seconds(1);
  int memory_limit_mib = 256;
  Comparison comparison;
  std::vector<Sample> samples;
  // The samples are tests too, and come first.
  std::vector<PlannedTest> tests;
  std::vector<Subtask> subtasks;
  // By a language's id.
  std::vector<std::pair<std::string, Allowance>> allowances;
  Macros macros;
  // A promise that no function leaves anything behind in a global or static variable. One process
  // then takes input after input, which is far quicker. `verify` checks it.
  bool stateless = false;
  // With any, contestants may use only their languages.
  std::vector<Harness> harnesses;
  // Files of the working folder that take the place of stdin and stdout.
  std::string input_file;
  std::string output_file;
  // A submission is a file of answers for each test.
  bool output_only = false;
};

}  // namespace assay::sdk

#endif  // SOLVERS_SDK_DESCRIPTION_H_
