// Reader's methods for permutations, trees and graphs. After an error each still returns a valid
// one, which Parse may walk.

#include <algorithm>
#include <numeric>
#include <set>
#include <vector>

#include "solvers/sdk/reader.h"
#include "solvers/sdk/reader_hooks.h"
#include "solvers/sdk/text.h"

namespace assay::sdk {
namespace {

// Disjoint sets of the vertices from 0 or 1 to `last`.
class Components {
 public:
  explicit Components(int last) : parents_(std::max(last, 0) + 2) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  // Returns whether the ends were apart.
  bool Join(Reader::Edge edge) {
    const int first = Find(edge[0]);
    const int second = Find(edge[1]);
    parents_[first] = second;
    return first != second;
  }

 private:
  int Find(int vertex) {
    while (parents_[vertex] != vertex) vertex = parents_[vertex] = parents_[parents_[vertex]];
    return vertex;
  }

  std::vector<int> parents_;
};

int FirstVertex(const Reader::EdgeRules& rules) { return rules.from_zero ? 0 : 1; }

std::string Named(Reader::Edge edge) {
  return internal::Concat("the edge ", edge[0], " ", edge[1]);
}

}  // namespace

std::vector<int> Reader::Permutation(std::string_view name, int count, int first) {
  std::vector<int> values(std::max(count, 0));
  std::vector<bool> seen(values.size());
  for (int& value : values) {
    value = static_cast<int>(Number(name, first, int64_t{first} + count - 1));
    if (ok() && seen[value - first])
      Fail(internal::Concat(name, " is ", value, " for a second time"));
    seen[value - first] = true;
  }
  if (Hooks* const hooks = Hooks::Of(*this)) hooks->OnList();
  if (!ok()) std::iota(values.begin(), values.end(), first);
  return values;
}

std::vector<Reader::Edge> Reader::Tree(int vertices, const EdgeRules& rules) {
  std::vector<Edge> edges(std::max(vertices - 1, 0));
  Components components(vertices);
  EndLine();
  for (Edge& edge : edges) {
    edge = EdgeLine(vertices, rules);
    if (ok() && !components.Join(edge)) Fail(Named(edge) + " closes a cycle");
    EndLine();
  }
  if (ok()) return edges;
  for (int leaf = FirstVertex(rules); Edge& edge : edges) edge = {FirstVertex(rules), ++leaf};
  return edges;
}

std::vector<Reader::Edge> Reader::Graph(int vertices, int edges, const EdgeRules& rules) {
  std::vector<Edge> read(std::max(edges, 0));
  std::set<Edge> seen;
  Components components(rules.connected ? vertices : 0);
  int parts = vertices;
  EndLine();
  for (Edge& edge : read) {
    edge = EdgeLine(vertices, rules);
    const bool is_reversed = !rules.directed && edge[0] > edge[1];
    if (ok() && !seen.insert(is_reversed ? Edge{edge[1], edge[0]} : edge).second) {
      Fail(Named(edge) + " is there already");
    }
    if (rules.connected && components.Join(edge)) --parts;
    EndLine();
  }
  Require(!rules.connected || parts <= 1, "the graph is not connected");
  return read;
}

Reader::Edge Reader::EdgeLine(int vertices, const EdgeRules& rules) {
  const int first = FirstVertex(rules);
  Edge edge;
  for (int& end : edge) end = static_cast<int>(Number("vertex", first, first + (vertices - 1)));
  if (ok() && edge[0] == edge[1]) Fail(Named(edge) + " is a loop");
  if (rules.rest_of_line) rules.rest_of_line();
  return edge;
}

}  // namespace assay::sdk
