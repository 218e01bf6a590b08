// Keeps the plugins working that were built against release 1.0, and load this library from an
// installation that has been upgraded. These are that release's layouts and symbols.

#include <any>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "solvers/sdk/misuse.h"
#include "solvers/sdk/solver.h"

namespace assay::sdk::release_1 {

struct PlannedTest {
  std::string name;
  std::optional<std::string> input;
  uint64_t seed;
  int size;
};

struct Solver {
  struct Solution {
    std::string input_error;
    std::string answer;
    std::chrono::nanoseconds time;
  };

  struct Ruling {
    std::string judge_error;
    std::string output_error;
  };

  Solution Solve(std::string_view input) const
      asm("_ZNK5assay3sdk6Solver5SolveESt17basic_string_viewIcSt11char_traitsIcEE");
  std::string Generate(Random random) const
      asm("_ZNK5assay3sdk6Solver8GenerateB5cxx11ENS0_6RandomE");
  Ruling Check(std::string_view input, std::string_view answer, std::string_view output) const
      asm("_ZNK5assay3sdk6Solver5CheckESt17basic_string_viewIcSt11char_traitsIcEES5_S5_");

  std::string title;
  std::string summary;
  std::chrono::milliseconds time_limit;
  int memory_limit_mib;
  Comparison comparison;
  std::vector<Sample> samples;
  std::vector<PlannedTest> tests;
  std::function<std::any(Reader&)> parse;
  std::function<void(const std::any&, Writer&)> solve;
  void (*generate)(Random&, Writer&);
  std::function<void(const std::any&, Reader&, Reader&)> check;
};

// Null in a later plugin.
[[gnu::weak]] Solver DefineSolver() asm("_ZN5assay3sdk12DefineSolverEv");

namespace {

sdk::Solver Upgraded(const Solver& old) {
  Description description = {.title = old.title,
                             .summary = old.summary,
                             .time_limit = old.time_limit,
                             .memory_limit_mib = old.memory_limit_mib,
                             .comparison = old.comparison,
                             .samples = old.samples};
  for (const PlannedTest& test : old.tests) {
    description.tests.push_back(
        {.name = test.name, .input = test.input, .seed = test.seed, .size = test.size});
  }
  sdk::Solver::Functions functions = {
      .parse = old.parse, .solve = old.solve, .generate = old.generate};
  if (old.check) {
    functions.check = [check = old.check](const std::any& input, Reader& answer, Reader& output) {
      check(input, answer, output);
      return 1.0;
    };
  }
  return {std::move(description), std::move(functions)};
}

}  // namespace

Solver::Solution Solver::Solve(std::string_view input) const {
  const sdk::Solver::Solution solution = Upgraded(*this).Solve(input);
  return {.input_error = solution.input_error, .answer = solution.answer, .time = solution.time};
}

std::string Solver::Generate(Random random) const { return Upgraded(*this).Generate(random); }

Solver::Ruling Solver::Check(std::string_view input, std::string_view answer,
                             std::string_view output) const {
  const sdk::Solver::Ruling ruling = Upgraded(*this).Check(input, answer, output);
  return {.judge_error = ruling.judge_error, .output_error = ruling.output_error};
}

}  // namespace assay::sdk::release_1

// A later plugin's own definition takes the place of this one when it is loaded.
assay::sdk::Solver assay::sdk::DefineSolver() {
  if (release_1::DefineSolver == nullptr) {
    internal::Misuse("the plugin does not define DefineSolver() in the namespace assay::sdk");
  }
  return release_1::Upgraded(release_1::DefineSolver());
}
