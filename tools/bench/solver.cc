// The boj-17825 solver against exhaustive search, on uniformly random rolls.

#include "solvers/sdk/solver.h"

#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "solvers/boj_17825/exhaustive.h"
#include "tools/bench/measure.h"

int main() {
  using assay::bench::Seconds;
  constexpr int kInputs = 500;
  assay::sdk::Random random(1);
  std::vector<std::vector<int>> rolls(kInputs, std::vector<int>(10));
  std::vector<std::string> inputs;
  for (std::vector<int>& game : rolls) {
    for (int& roll : game) roll = random.Int(1, 5);
    inputs.push_back(absl::StrJoin(game, " "));
  }

  const assay::sdk::Solver solver = assay::sdk::DefineSolver();
  std::vector<std::string> answers(kInputs);
  const auto solve_all = [&] {
    for (int i = 0; i < kInputs; ++i) answers[i] = solver.Solve(inputs[i]).answer;
  };
  const auto search_all = [&] {
    for (int i = 0; i < kInputs; ++i) {
      CHECK_EQ(assay::sdk::ExhaustiveYut(rolls[i]), std::stoi(answers[i]));
    }
  };
  const auto [fast, slow] = assay::bench::Alternate([&] { return Seconds(solve_all); },
                                                    [&] { return Seconds(search_all); });
  absl::PrintF("solver, with parsing %.1f us, exhaustive search %.0f us: %.0fx\n",
               fast / kInputs * 1e6, slow / kInputs * 1e6, slow / fast);
}
