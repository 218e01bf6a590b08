#include "solvers/sdk/solver.h"

#include <algorithm>
#include <array>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace assay::sdk {
namespace {

int NaiveRowPrize(std::istream& in) {
  std::array<int, 7> shown{};
  for (int die = 0, face = 0; die < 4 && in >> face; ++die) ++shown.at(face);
  std::vector<int> pairs;
  int highest = 0;
  for (int face = 1; face <= 6; ++face) {
    if (shown[face] == 4) return 50000 + (face * 5000);
    if (shown[face] == 3) return 10000 + (face * 1000);
    if (shown[face] == 2) pairs.push_back(face);
    if (shown[face] == 1) highest = face;
  }
  if (pairs.size() == 2) return 2000 + ((pairs[0] + pairs[1]) * 500);
  return pairs.empty() ? highest * 100 : 1000 + (pairs[0] * 100);
}

std::string NaiveAnswer(const std::string& input) {
  std::istringstream in(input);
  int rows = 0;
  int best = 0;
  for (in >> rows; rows > 0; --rows) best = std::max(best, NaiveRowPrize(in));
  return absl::StrCat(best, "\n");
}

TEST(FourDiceTest, AgreesWithTheRulesOnAll1296Rows) {
  const Solver solver = DefineSolver();
  for (int row = 0; row < 1296; ++row) {
    std::string input = "1\n";
    for (const int place : {1, 6, 36, 216}) absl::StrAppend(&input, 1 + (row / place % 6), " ");
    ASSERT_EQ(solver.Solve(input).answer, NaiveAnswer(input)) << input;
  }
}

TEST(FourDiceTest, AgreesWithTheRulesOnManyRowsWonByEveryPrize) {
  const Solver solver = DefineSolver();
  std::set<std::string> answers;
  for (int seed = 0; seed < 1000; ++seed) {
    const std::string input = solver.Generate(seed);
    ASSERT_EQ(solver.Solve(input).answer, NaiveAnswer(input)) << input;
    answers.insert(NaiveAnswer(input));
  }
  // Fours, threes, sums of two pairs, pairs, and highest faces.
  EXPECT_EQ(answers.size(), 6U + 6 + 9 + 6 + 3);
}

}  // namespace
}  // namespace assay::sdk
