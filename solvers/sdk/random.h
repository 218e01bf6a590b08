#ifndef SOLVERS_SDK_RANDOM_H_
#define SOLVERS_SDK_RANDOM_H_

#include <array>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "solvers/sdk/writer.h"

namespace assay::sdk {

// A generator's only source of chance. The algorithm (SplitMix64, with rejection for ranges) is
// fixed, so a seed means the same input on every machine and in every release.
//
// C++ does not fix the order of a call's arguments, so draw at most once in an argument list. Let
// low draws mean simple inputs.
class Random {
 public:
  static constexpr int kFullSize = 100;

  using Edge = std::array<int, 2>;

  // Of a tree, as seen from vertex 1.
  enum class Shape {
    kPath,
    kStar,
    kBinary,
    kCaterpillar,  // A path with a leaf on each vertex.
    kBroom,        // A path of half the vertices, with a star at its end.
    kShallow,      // Each vertex hangs from any earlier one, so the depth is near ln n.
    kDeep,         // Each hangs from one of the five before it, so the depth is near n / 3.
    kAny,          // One of these.
  };

  // `size` is from 1 to kFullSize.
  explicit Random(uint64_t seed, int size = kFullSize) : state_(seed), size_(size) {}

  // For shrinking. Each draw is counted from the low end of its range.
  using Draws = std::vector<uint64_t>;
  // Takes `draws` in place of chance. One above its range counts as the highest. When
  // they run out, chance takes over. They must outlive this object, and so must `log`.
  void Replay(const Draws& draws) { replay_ = draws; }
  void RecordInto(Draws& log) { log_ = &log; }

  // Uniform from `min` to `max`, both included.
  int Int(int min, int max) { return static_cast<int>(Long(min, max)); }
  int64_t Long(int64_t min, int64_t max);

  // Like Int, for how many of something there are: it stays nearer `min` the smaller the size.
  int Count(int min, int max);

  bool OneIn(int chances) { return Int(1, chances) == chances; }

  template <typename Items>
  auto Pick(const Items& items) {
    return items[Long(0, std::ssize(items) - 1)];
  }

  template <typename Items>
  void Shuffle(Items& items) {
    for (int64_t i = 0; i + 1 < std::ssize(items); ++i) {
      std::swap(items[i], items[Long(i, std::ssize(items) - 1)]);
    }
  }

  // The methods below never retry, and draw for one item after another. So with a lower count they
  // give a part of what they gave before, and they shrink well.

  std::vector<int> Ints(int count, int min, int max);
  std::vector<int64_t> Longs(int count, int64_t min, int64_t max);
  // In any order.
  std::vector<int> DistinctInts(int count, int min, int max);
  std::vector<int64_t> DistinctLongs(int count, int64_t min, int64_t max);
  std::vector<int> Permutation(int count, int first = 1);
  // `parts` numbers of at least `least` that add up to `total`.
  std::vector<int> Partition(int total, int parts, int least = 1);
  std::string Word(int length, std::string_view alphabet = "abcdefghijklmnopqrstuvwxyz");
  Fixed Real(double min, double max, int decimals);

  // Vertices are numbered from 1. This gives the parents of 2, 3 and so on, each a lower number.
  std::vector<int> Parents(int vertices, Shape shape = Shape::kAny);
  // The edges, their ends and the numbers of all vertices but 1 are shuffled.
  std::vector<Edge> Tree(int vertices, Shape shape = Shape::kAny);
  // With no loop and no edge twice.
  std::vector<Edge> Graph(int vertices, int edges);
  std::vector<Edge> ConnectedGraph(int vertices, int edges, Shape shape = Shape::kAny);

 private:
  uint64_t NextBits();
  uint64_t UpTo(uint64_t limit);
  uint64_t Replayed(uint64_t limit);

  // Built plugins have this layout in them, so it cannot change.
  uint64_t state_;
  int size_;
  std::optional<std::span<const uint64_t>> replay_;
  Draws* log_ = nullptr;
};

}  // namespace assay::sdk

#endif  // SOLVERS_SDK_RANDOM_H_
