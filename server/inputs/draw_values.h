// Random numbers, words and edges, in the patterns that programs tend to get wrong.

#ifndef SERVER_INPUTS_DRAW_VALUES_H_
#define SERVER_INPUTS_DRAW_VALUES_H_

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/inputs/shape.h"

namespace assay {

// How the tokens of one field lie in its range.
enum class Spread {
  kEven,
  kHighest,
  kRising,
  kFalling,
  kLowest,
  kNearLow,
  kNearHigh,
  kExtremes,
  kAnyMagnitude,
  kAsSeen
};
inline constexpr int kSpreadCount = static_cast<int>(Spread::kAsSeen) + 1;

// A token's position among those of its row or block.
struct Position {
  int64_t index = 0;
  int64_t count = 1;
};

class ValueDrawer {
 public:
  using Edge = std::pair<int64_t, int64_t>;

  explicit ValueDrawer(uint64_t seed) : random_(seed) {}

  // No range may be empty.
  int64_t Between(int64_t low, int64_t high) {
    return std::uniform_int_distribution(low, high)(random_);
  }
  bool OneIn(int count) { return Between(1, count) == 1; }
  Spread AnySpread() { return static_cast<Spread>(Between(0, kSpreadCount - 1)); }

  // `seen` is the range in the examples.
  int64_t Integer(Interval range, Spread spread, Position position = {}, Interval seen = {});
  // The range must have `count` values.
  std::vector<int64_t> DistinctIntegers(Interval range, Spread spread, int64_t count);
  std::string Word(std::string_view alphabet, int64_t length, Spread spread);
  // Of vertices from 0. There are fewer than `count` if the rules allow no more.
  std::vector<Edge> Edges(const Part::Edges& rules, int64_t vertices, int64_t count, Spread spread);

 private:
  std::mt19937_64 random_;
};

}  // namespace assay

#endif  // SERVER_INPUTS_DRAW_VALUES_H_
