#include "solvers/sdk/solver.h"

#include <cstdlib>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "solvers/boj_17825/exhaustive.h"

namespace assay::sdk {
namespace {

TEST(DiceYutTest, AgreesWithExhaustiveSearch) {
  const Solver solver = DefineSolver();
  const int seeds = std::getenv("ASSAY_SANITIZED") == nullptr ? 3000 : 50;
  for (int seed = 0; seed < seeds; ++seed) {
    const std::string input = solver.Generate(seed);
    const int expected = ExhaustiveYut(Reader(input).Ints("roll", 10, 1, 5));
    ASSERT_EQ(solver.Solve(input).answer, std::to_string(expected) + "\n") << input;
  }
}

}  // namespace
}  // namespace assay::sdk
