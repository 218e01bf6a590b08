// A tree of up to 200,000 vertices, with subtasks. The reference recurses over a global array.

#include "solvers/sdk/solver.h"

#include <algorithm>
#include <chrono>
#include <vector>

namespace assay::sdk {
namespace {

constexpr int kMaxN = 200'000;
using Edges = std::vector<Reader::Edge>;
using enum Random::Shape;

Edges Parse(Reader& in) { return in.Tree(in.Int("n", 1, kMaxN)); }

std::vector<int> neighbours[kMaxN + 1];
int diameter = 0;

int Height(int vertex, int parent) {
  int height = 0;
  for (const int child : neighbours[vertex]) {
    if (child == parent) continue;
    const int through_child = 1 + Height(child, vertex);
    diameter = std::max(diameter, height + through_child);
    height = std::max(height, through_child);
  }
  return height;
}

int Solve(const Edges& edges) {
  for (const auto [u, v] : edges) {
    neighbours[u].push_back(v);
    neighbours[v].push_back(u);
  }
  Height(1, 0);
  return diameter;
}

void Make(Random& random, Writer& out, int n, Random::Shape shape) {
  out.Line(n);
  out.Lines(random.Tree(n, shape));
}

void Generate(Random& random, Writer& out) { Make(random, out, random.Count(1, kMaxN), kAny); }

bool IsSmall(const Edges& edges) { return edges.size() < 1000; }

}  // namespace

Solver DefineSolver() {
  return {{.title = "Tree diameter",
           .summary = "Read n and the edges of a tree, and print the length of its longest path.",
           .time_limit = std::chrono::seconds(2),
           .samples = {{.input = "4\n1 2\n2 3\n3 4\n", .answer = "3\n"}},
           .tests = {{.name = "one-vertex", .input = "1\n"},
                     {.name = "small-deep", .make = {Make, 1000, kDeep}},
                     {.name = "path", .make = {Make, kMaxN, kPath}},
                     {.name = "star", .make = {Make, kMaxN, kStar}},
                     {.name = "shallow", .make = {Make, kMaxN, kShallow}}},
           .subtasks = {{.name = "small", .points = 30, .includes = IsSmall},
                        {.name = "any", .points = 70}}},
          Parse,
          Solve,
          Generate};
}

}  // namespace assay::sdk
