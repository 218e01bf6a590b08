// A plugin that is built outside Assay's tree. Several answers are right, so it has a Check.

#include "solvers/sdk/solver.h"

#include <array>
#include <map>
#include <vector>

namespace assay::sdk {
namespace {

constexpr int kMaxCount = 1000;
constexpr int kMaxValue = 1000;

struct Input {
  int target;
  std::vector<int> values;
};

// Two positions, counted from 1, or two zeros if no pair adds up.
using Pair = std::array<int, 2>;

Input Parse(Reader& in) {
  const int count = in.Int("N", 2, kMaxCount);
  const int target = in.Int("target", 0, 2 * kMaxValue);
  in.EndLine();
  return {.target = target, .values = in.Ints("value", count, 0, kMaxValue)};
}

Pair Solve(const Input& input) {
  std::map<int, int> position_of;
  int position = 0;
  for (const int value : input.values) {
    ++position;
    if (position_of.contains(input.target - value)) {
      return {position_of[input.target - value], position};
    }
    position_of[value] = position;
  }
  return {0, 0};
}

// Holds the reference answer and the output to the same rules. Returns whether it names a pair.
bool ReadPair(const Input& input, Reader& in) {
  const int count = static_cast<int>(input.values.size());
  const int first = in.Int("position", 0, count);
  const int second = first == 0 ? in.Int("position", 0, 0) : in.Int("position", 1, count);
  if (first == 0) return false;
  in.Require(first != second, "the positions are the same");
  in.Require(input.values[first - 1] + input.values[second - 1] == input.target,
             "the values do not add up to the target");
  return true;
}

void Check(const Input& input, Reader& answer, Reader& output) {
  const bool exists = ReadPair(input, answer);
  const bool found = ReadPair(input, output);
  output.Require(found || !exists, "there is such a pair");
  answer.Require(exists || !found, "the output has a pair that the reference missed");
}

void Generate(Random& random, Writer& out) {
  std::vector<int> values(random.Count(2, kMaxCount));
  const int largest = random.Count(3, kMaxValue);
  for (int& value : values) value = random.Int(0, largest);
  out.Line(values.size(), random.Int(0, 2 * largest));
  out.Line(values);
}

}  // namespace

Solver DefineSolver() {
  return {{.title = "Pair sum",
           .summary = "Print the positions of two values that add up to the target, or 0 0.",
           .samples = {{.input = "4 5\n1 2 3 4\n", .answer = "1 4\n"}},
           .tests = {{.name = "none", .input = "2 4\n2 3\n"}, {.name = "random", .seed = 1}}},
          Parse,
          Solve,
          Generate,
          Check};
}

}  // namespace assay::sdk
