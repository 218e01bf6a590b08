#include "solvers/sdk/solver.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>
#include <vector>

namespace assay::sdk {
namespace {

constexpr int kMaxRows = 1000;

using Roll = std::array<int, 4>;

std::vector<Roll> Parse(Reader& in) {
  std::vector<Roll> rolls(in.Int("N", 1, kMaxRows));
  for (Roll& roll : rolls) {
    in.EndLine();
    for (int& face : roll) face = in.Int("face", 1, 6);
  }
  return rolls;
}

int Prize(Roll roll) {
  std::ranges::sort(roll);
  const auto [lowest, low, high, highest] = roll;
  if (lowest == highest) return 50000 + (5000 * low);
  if (lowest == high || low == highest) return 10000 + (1000 * low);
  if (lowest == low && high == highest) return 2000 + (500 * low) + (500 * high);
  if (lowest == low || low == high) return 1000 + (100 * low);
  if (high == highest) return 1000 + (100 * high);
  return 100 * highest;
}

int HighestPrize(const std::vector<Roll>& rolls) {
  int highest = 0;
  for (const Roll& roll : rolls) highest = std::max(highest, Prize(roll));
  return highest;
}

// Every kind of hand is equally likely: equal letters are equal faces.
Roll RandomHand(Random& random) {
  constexpr std::array kHands = {"abcd", "aabc", "aabb", "aaab", "aaaa"};
  const char* hand = random.Pick(kHands);
  std::array faces = {1, 2, 3, 4, 5, 6};
  random.Shuffle(faces);
  Roll roll;
  for (int& face : roll) face = faces[*hand++ - 'a'];
  random.Shuffle(roll);
  return roll;
}

// Many fair rolls nearly always hold four of a kind, which would test that rule alone. So the other
// rows are kept below the winner, and a program that misses its one row is wrong.
void WriteRows(const Roll& winner, int winning_row, int rows, Random& random, Writer& out) {
  constexpr Roll kWorst = {1, 2, 3, 4};
  out.Line(rows);
  for (int row = 1; row <= rows; ++row) {
    Roll roll;
    for (int& face : roll) face = random.Int(1, 6);
    if (Prize(roll) >= Prize(winner)) roll = kWorst;
    out.Line(row == winning_row ? winner : roll);
  }
}

void Generate(Random& random, Writer& out) {
  const int rows = random.Count(1, kMaxRows);
  const Roll winner = RandomHand(random);
  const int rows_after_winner = random.Int(0, rows - 1);
  WriteRows(winner, rows - rows_after_winner, rows, random, out);
}

// Each rule wins alone, with its odd dice high and low, and then among many rows.
std::vector<PlannedTest> TestPlan() {
  std::vector<PlannedTest> plan;
  Random random(2484);
  const auto add = [&](const std::string& name, const Roll& winner, int winning_row, int rows) {
    Writer out;
    WriteRows(winner, winning_row, rows, random, out);
    plan.push_back({.name = name, .input = out.Take()});
  };
  add("four-lowest", {1, 1, 1, 1}, 1, 1);
  add("three-low", {2, 5, 2, 2}, 1, 1);
  add("three-high", {1, 6, 6, 6}, 1, 1);
  add("two-pairs-apart", {1, 2, 1, 2}, 1, 1);
  add("two-pairs-nested", {6, 3, 3, 6}, 1, 1);
  add("pair-low", {1, 5, 4, 1}, 1, 1);
  add("pair-middle", {6, 3, 2, 3}, 1, 1);
  add("pair-high", {5, 5, 1, 2}, 1, 1);
  add("different-lowest", {2, 4, 1, 3}, 1, 1);
  add("different-last", {3, 1, 5, 6}, kMaxRows, kMaxRows);
  add("pair-first", {2, 6, 4, 4}, 1, kMaxRows);
  add("two-pairs-inside", {5, 5, 6, 6}, 500, kMaxRows);
  add("three-last", {4, 4, 4, 1}, kMaxRows, kMaxRows);
  add("four-highest", {6, 6, 6, 6}, 999, kMaxRows);
  return plan;
}

}  // namespace

Solver DefineSolver() {
  return {{.title = "Four dice",
           .summary =
               "Read N, 1 to 1000, then N lines of four faces, and print the highest prize: 50000 "
               "+ 5000x for four of x, 10000 + 1000x for three of x, 2000 + 500x + 500y for pairs "
               "of x and y, 1000 + 100x for one pair of x, else 100 times the highest face.",
           .time_limit = std::chrono::seconds(1),
           .memory_limit_mib = 128,
           .samples = {{.input = "4\n3 3 3 3\n3 3 6 3\n2 2 6 6\n6 2 1 5\n", .answer = "65000\n"}},
           .tests = TestPlan(),
           .stateless = true},
          Parse,
          HighestPrize,
          Generate};
}

}  // namespace assay::sdk
