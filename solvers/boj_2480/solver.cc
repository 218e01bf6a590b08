#include "solvers/sdk/solver.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>
#include <vector>

namespace assay::sdk {
namespace {

using Roll = std::array<int, 3>;

Roll Parse(Reader& in) {
  Roll roll;
  for (int& face : roll) face = in.Int("face", 1, 6);
  return roll;
}

int Prize(Roll roll) {
  std::ranges::sort(roll);
  const auto [low, middle, high] = roll;
  if (low == high) return 10000 + (1000 * middle);
  if (low == middle || middle == high) return 1000 + (100 * middle);
  return 100 * high;
}

void Generate(Random& random, Writer& out) {
  // Fair dice would show three of a kind only once in 36 rolls.
  const int first = random.Int(1, 6);
  Roll roll = {first, first, first};
  const int rerolled = random.Int(0, 3);
  for (int i = 0; i < rerolled; ++i) roll[i] = random.Int(1, 6);
  random.Shuffle(roll);
  out.Line(roll);
}

// Each rule at both extremes, with the die that matters in every position.
std::vector<PlannedTest> TestPlan() {
  return {
      {.name = "three-lowest", .input = "1 1 1\n"},
      {.name = "three-highest", .input = "6 6 6\n"},
      {.name = "low-pair-left", .input = "1 1 6\n"},
      {.name = "low-pair-apart", .input = "2 5 2\n"},
      {.name = "low-pair-right", .input = "4 3 3\n"},
      {.name = "high-pair-left", .input = "4 4 3\n"},
      {.name = "high-pair-apart", .input = "5 2 5\n"},
      {.name = "high-pair-right", .input = "1 6 6\n"},
      {.name = "different-rising", .input = "1 2 3\n"},
      {.name = "different-falling", .input = "6 5 4\n"},
      {.name = "different-low-high-middle", .input = "1 4 2\n"},
      {.name = "different-middle-high-low", .input = "3 5 1\n"},
      {.name = "different-middle-low-high", .input = "4 2 6\n"},
  };
}

}  // namespace

Solver DefineSolver() {
  return {{.title = "Three dice",
           .summary = "Read three faces, 1 to 6, and print their prize: 10000 + 1000x for three of "
                      "x, 1000 + 100x for two of x, else 100 times the highest face.",
           .time_limit = std::chrono::seconds(1),
           .memory_limit_mib = 128,
           .samples = {{.input = "3 3 6\n", .answer = "1300\n"},
                       {.input = "2 2 2\n", .answer = "12000\n"},
                       {.input = "6 2 5\n", .answer = "600\n"}},
           .tests = TestPlan(),
           .stateless = true},
          Parse,
          Prize,
          Generate};
}

}  // namespace assay::sdk
