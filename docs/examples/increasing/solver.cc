// A scored problem: any increasing subsequence is allowed, and a longer one earns more.

#include "solvers/sdk/solver.h"

#include <algorithm>
#include <vector>

namespace assay::sdk {
namespace {

constexpr int kMaxN = 100'000;
using Values = std::vector<int>;

Values Parse(Reader& in) {
  const int n = in.Int("n", 1, kMaxN);
  in.EndLine();
  return in.Permutation("value", n);
}

void Solve(const Values& values, Writer& out) {
  Values ends;
  Values before(values.size() + 1);
  for (const int value : values) {
    const auto place = std::ranges::lower_bound(ends, value);
    before[value] = place == ends.begin() ? 0 : place[-1];
    (place == ends.end() ? ends.emplace_back() : *place) = value;
  }
  for (size_t i = ends.size() - 1; i > 0; --i) ends[i - 1] = before[ends[i]];
  out.Line(ends.size());
  out.Line(ends);
}

// Holds the reference answer and the output to the same rules.
int ReadLength(const Values& values, Reader& in) {
  const int n = static_cast<int>(values.size());
  const Values chosen = in.Ints("value", in.Int("length", 1, n), 1, n);
  in.Require(std::ranges::is_sorted(chosen), "the values do not increase");
  size_t found = 0;
  for (const int value : values) found += found < chosen.size() && chosen[found] == value ? 1 : 0;
  in.Require(found == chosen.size(), "the values are no subsequence");
  return static_cast<int>(found);
}

// A score above 1 is the judge's failure, as it should be if the output beats the reference.
double Check(const Values& values, Reader& answer, Reader& output) {
  const double best = ReadLength(values, answer);
  return ReadLength(values, output) / best;
}

void Make(Random& random, Writer& out, int n) {
  out.Line(n);
  out.Line(random.Permutation(n));
}

void Generate(Random& random, Writer& out) { Make(random, out, random.Count(1, kMaxN)); }

}  // namespace

Solver DefineSolver() {
  return {{.title = "A long increasing subsequence",
           .summary = "Read n and a permutation. Print the length and the values of an increasing "
                      "subsequence. A test's score is that length over the greatest possible.",
           .samples = {{.input = "5\n4 1 3 2 5\n", .answer = "3\n1 3 5\n"}},
           .tests = {{.name = "one", .input = "1\n1\n"},
                     {.name = "small", .make = {Make, 100}},
                     {.name = "large", .make = {Make, kMaxN}}}},
          Parse,
          Solve,
          Generate,
          Check};
}

}  // namespace assay::sdk
