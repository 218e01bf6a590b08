// Random's methods for lists, trees and graphs. Their draws are as fixed as the algorithm, and the
// Python SDK makes the same.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>

#include "solvers/sdk/misuse.h"
#include "solvers/sdk/random.h"

namespace assay::sdk {
namespace {

using Shape = Random::Shape;

// A Fisher-Yates shuffle of a range, one step at a time, that stores only what it has moved.
class DistinctDraws {
 public:
  DistinctDraws(Random& random, int64_t min, int64_t max) : random_(random), min_(min), max_(max) {}

  int64_t Next() {
    const int64_t first = min_ + taken_++;
    const int64_t chosen = random_.Long(first, max_);
    const int64_t value = At(chosen);
    const int64_t displaced = At(first);
    moved_[chosen] = displaced;
    return value;
  }

 private:
  int64_t At(int64_t place) const {
    const auto found = moved_.find(place);
    return found == moved_.end() ? place : found->second;
  }

  Random& random_;
  int64_t min_;
  int64_t max_;
  int64_t taken_ = 0;
  std::unordered_map<int64_t, int64_t> moved_;
};

// Keeps a shuffled list shuffled, but for its first `fixed` items. A draw of 0 appends.
template <typename Item>
void InsertAnywhere(Random& random, std::vector<Item>& items, Item item, int fixed = 0) {
  const int last = static_cast<int>(items.size());
  items.push_back(item);
  std::swap(items[last], items[last - random.Int(0, last - fixed)]);
}

void InsertEdge(Random& random, std::vector<Random::Edge>& edges, Random::Edge edge) {
  if (random.OneIn(2)) std::swap(edge[0], edge[1]);
  InsertAnywhere(random, edges, edge);
}

Shape Resolve(Random& random, Shape shape) {
  if (shape != Shape::kAny) return shape;
  return static_cast<Shape>(random.Int(0, static_cast<int>(Shape::kAny) - 1));
}

// It draws for every shape, so that shrinking the shape leaves the later draws in their places.
int ParentOf(Random& random, int vertex, int vertices, Shape shape) {
  const int choices = shape == Shape::kShallow ? vertex - 1 : shape == Shape::kDeep ? 5 : 1;
  const int drawn = vertex - random.Int(1, std::min(choices, vertex - 1));
  switch (shape) {
    case Shape::kStar:
      return 1;
    case Shape::kBinary:
      return vertex / 2;
    case Shape::kCaterpillar:
      return vertex - 1 - (vertex % 2);
    case Shape::kBroom:
      return std::min(vertex - 1, vertices / 2);
    default:
      return drawn;
  }
}

// Pairs are numbered from 0 in the order 1 2, 1 3, 2 3, 1 4 and so on.
Random::Edge NthPair(int64_t index) {
  auto high = static_cast<int64_t>(std::sqrt(2 * static_cast<double>(index))) + 2;
  while (high * (high - 1) / 2 > index) --high;
  return {static_cast<int>(index - (high * (high - 1) / 2) + 1), static_cast<int>(high + 1)};
}

std::vector<Random::Edge> WithMoreEdges(Random& random, std::vector<Random::Edge> edges,
                                        int vertices, int count) {
  const int64_t pairs = int64_t{vertices} * (vertices - 1) / 2;
  if (count < std::ssize(edges) || count > pairs) {
    internal::Misuse("the generator asked for ", count, " edges on ", vertices,
                     " vertices, where there can be ", edges.size(), " to ", pairs);
  }
  std::set<Random::Edge> given;
  for (const auto [u, v] : edges) given.insert({std::min(u, v), std::max(u, v)});
  for (DistinctDraws indices(random, 0, pairs - 1); std::ssize(edges) < count;) {
    const Random::Edge edge = NthPair(indices.Next());
    if (!given.contains(edge)) InsertEdge(random, edges, edge);
  }
  return edges;
}

}  // namespace

std::vector<int> Random::Ints(int count, int min, int max) {
  const std::vector<int64_t> values = Longs(count, min, max);
  return {values.begin(), values.end()};
}

std::vector<int64_t> Random::Longs(int count, int64_t min, int64_t max) {
  std::vector<int64_t> values(std::max(count, 0));
  for (int64_t& value : values) value = Long(min, max);
  return values;
}

std::vector<int> Random::DistinctInts(int count, int min, int max) {
  const std::vector<int64_t> values = DistinctLongs(count, min, max);
  return {values.begin(), values.end()};
}

std::vector<int64_t> Random::DistinctLongs(int count, int64_t min, int64_t max) {
  if (count > 0 && count - 1 > static_cast<__int128>(max) - min) {
    internal::Misuse("the generator asked for ", count, " distinct values from ", min, " to ", max);
  }
  DistinctDraws draws(*this, min, max);
  std::vector<int64_t> values(std::max(count, 0));
  for (int64_t& value : values) value = draws.Next();
  return values;
}

std::vector<int> Random::Permutation(int count, int first) {
  std::vector<int> values;
  for (int i = 0; i < count; ++i) InsertAnywhere(*this, values, first + i);
  return values;
}

std::vector<int> Random::Partition(int total, int parts, int least) {
  // With `least` - 1 taken from each part, they are the gaps between distinct cuts.
  const int64_t length = total - (int64_t{parts} * (least - 1));
  if (parts < 1 || length < parts) {
    internal::Misuse("the generator asked to split ", total, " into ", parts, " parts of at least ",
                     least);
  }
  std::vector<int64_t> cuts = DistinctLongs(parts - 1, 1, length - 1);
  std::ranges::sort(cuts);
  cuts.push_back(length);
  std::vector<int> sizes(parts);
  for (int i = 0; i < parts; ++i) {
    sizes[i] = static_cast<int>(cuts[i] - (i == 0 ? 0 : cuts[i - 1]) + least - 1);
  }
  return sizes;
}

std::string Random::Word(int length, std::string_view alphabet) {
  std::string word(std::max(length, 0), ' ');
  for (char& letter : word) letter = Pick(alphabet);
  return word;
}

Fixed Random::Real(double min, double max, int decimals) {
  const double scale = std::pow(10, decimals);
  if (!(std::max(std::abs(min), std::abs(max)) * scale <= 1e18)) {
    internal::Misuse("the generator asked for a real number of more than 18 digits");
  }
  int64_t lowest = std::llround(min * scale);
  int64_t highest = std::llround(max * scale);
  if (static_cast<double>(lowest) / scale < min) ++lowest;
  if (static_cast<double>(highest) / scale > max) --highest;
  return {.value = static_cast<double>(Long(lowest, highest)) / scale, .decimals = decimals};
}

std::vector<int> Random::Parents(int vertices, Shape shape) {
  shape = Resolve(*this, shape);
  std::vector<int> parents;
  for (int vertex = 2; vertex <= vertices; ++vertex) {
    parents.push_back(ParentOf(*this, vertex, vertices, shape));
  }
  return parents;
}

std::vector<Random::Edge> Random::Tree(int vertices, Shape shape) {
  shape = Resolve(*this, shape);
  std::vector<int> numbers = {1};
  std::vector<Edge> edges;
  for (int vertex = 2; vertex <= vertices; ++vertex) {
    InsertEdge(*this, edges, {ParentOf(*this, vertex, vertices, shape), vertex});
    InsertAnywhere(*this, numbers, vertex, 1);
  }
  for (Edge& edge : edges) edge = {numbers[edge[0] - 1], numbers[edge[1] - 1]};
  return edges;
}

std::vector<Random::Edge> Random::Graph(int vertices, int edges) {
  return WithMoreEdges(*this, {}, vertices, edges);
}

std::vector<Random::Edge> Random::ConnectedGraph(int vertices, int edges, Shape shape) {
  return WithMoreEdges(*this, Tree(vertices, shape), vertices, edges);
}

}  // namespace assay::sdk
