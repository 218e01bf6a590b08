#include "solvers/sdk/solver.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace assay::sdk {
namespace {

int NaivePrize(int a, int b, int c) {
  if (a == b && b == c) return 10000 + (a * 1000);
  if (a == b || a == c) return 1000 + (a * 100);
  if (b == c) return 1000 + (b * 100);
  return std::max({a, b, c}) * 100;
}

TEST(ThreeDiceTest, AgreesWithTheRulesOnAll216Rolls) {
  const Solver solver = DefineSolver();
  for (int roll = 0; roll < 216; ++roll) {
    const int a = 1 + (roll % 6);
    const int b = 1 + (roll / 6 % 6);
    const int c = 1 + (roll / 36);
    const std::string input = absl::StrCat(a, " ", b, " ", c);
    ASSERT_EQ(solver.Solve(input).answer, absl::StrCat(NaivePrize(a, b, c), "\n")) << input;
  }
}

}  // namespace
}  // namespace assay::sdk
