#include "server/inputs/draw_values.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <unordered_set>

#include "absl/hash/hash.h"

namespace assay {

int64_t ValueDrawer::Integer(Interval range, Spread spread, Position position, Interval seen) {
  const auto [low, high] = range;
  const int64_t width = high - low;
  // The position's share of the range.
  const int64_t share = width / position.count;
  const auto rise = [&] {
    if (share > 0) return (share * position.index) + Between(0, share - 1);
    return (width + 1) * position.index / position.count;
  };
  // Around zero if that is in the range, since signs matter more than the lowest values.
  const int64_t origin = std::clamp<int64_t>(0, low, high);
  constexpr int64_t kNear = 3;
  switch (spread) {
    case Spread::kEven:
      break;
    case Spread::kHighest:
      return high;
    case Spread::kRising:
      return low + rise();
    case Spread::kFalling:
      return high - rise();
    case Spread::kLowest:
      return low;
    case Spread::kNearLow:
      return Between(std::max(low, origin - kNear), std::min(high, origin + kNear));
    case Spread::kNearHigh:
      return high - Between(0, std::min(width, std::max(kNear, width / 1000)));
    case Spread::kExtremes:
      return OneIn(2) ? low : high;
    case Spread::kAnyMagnitude: {
      const int64_t reach = width >> Between(0, std::bit_width(static_cast<uint64_t>(width)));
      return Between(origin - std::min(reach, origin - low),
                     origin + std::min(reach, high - origin));
    }
    case Spread::kAsSeen:
      return Between(std::clamp(seen.low, low, high), std::clamp(seen.high, low, high));
  }
  return Between(low, high);
}

std::vector<int64_t> ValueDrawer::DistinctIntegers(Interval range, Spread spread, int64_t count) {
  const int64_t room = std::min(range.high - range.low, 2 * count);
  if (spread == Spread::kLowest) range.high = range.low + count - 1;
  if (spread == Spread::kHighest) range.low = range.high - count + 1;
  if (spread == Spread::kNearLow || spread == Spread::kAsSeen) range.high = range.low + room;
  if (spread == Spread::kNearHigh) range.low = range.high - room;
  // Sorted values that may repeat become distinct when each moves up by its position.
  std::vector<int64_t> values(count);
  for (int64_t& value : values) value = Between(range.low, range.high - count + 1);
  std::ranges::sort(values);
  for (int64_t i = 0; i < count; ++i) values[i] += i;
  if (spread == Spread::kFalling) {
    std::ranges::reverse(values);
  } else if (spread != Spread::kRising) {
    std::ranges::shuffle(values, random_);
  }
  return values;
}

std::string ValueDrawer::Word(std::string_view alphabet, int64_t length, Spread spread) {
  const Interval letters = {.high = std::ssize(alphabet) - 1};
  std::string word(length, ' ');
  // The spreads that mean nothing for letters give a short period, and one rare letter.
  const int64_t period = spread == Spread::kAsSeen ? Between(2, 4) : length;
  const char usual = alphabet[Between(0, letters.high)];
  for (int64_t i = 0; i < length; ++i) {
    if (i >= period) {
      word[i] = word[i - period];
    } else if (spread == Spread::kAnyMagnitude && !OneIn(16)) {
      word[i] = usual;
    } else {
      word[i] = alphabet[Integer(letters, spread, {.index = i, .count = length}, letters)];
    }
  }
  return word;
}

std::vector<ValueDrawer::Edge> ValueDrawer::Edges(const Part::Edges& rules, int64_t vertices,
                                                  int64_t count, Spread spread) {
  std::vector<Edge> edges;
  std::unordered_set<Edge, absl::Hash<Edge>> taken;
  // As a parent, the highest earlier vertex makes a path, and the lowest a star.
  const bool starts_with_tree = vertices <= count + 1 && (rules.is_connected || OneIn(2));
  const Spread of_parents =
      spread == Spread::kRising || spread == Spread::kFalling ? Spread::kHighest : spread;
  for (int64_t vertex = 1; starts_with_tree && vertex < vertices; ++vertex) {
    const int64_t half = (vertex - 1) / 2;
    edges.emplace_back(Integer({.high = vertex - 1}, of_parents, {}, {.low = half, .high = half}),
                       vertex);
    taken.insert(edges.back());
  }
  constexpr int kTriesEach = 30;
  for (int64_t tries = kTriesEach * count; tries > 0 && std::ssize(edges) < count; --tries) {
    const Edge edge = {Between(0, vertices - 1), Between(0, vertices - 1)};
    if (!rules.is_simple ||
        (edge.first != edge.second && taken.insert(std::minmax(edge.first, edge.second)).second))
      edges.push_back(edge);
  }
  if (spread == Spread::kFalling) std::ranges::reverse(edges);
  if (!starts_with_tree || spread == Spread::kRising || spread == Spread::kFalling ||
      spread == Spread::kLowest)
    return edges;
  std::vector<int64_t> labels(vertices);
  std::iota(labels.begin(), labels.end(), 0);
  std::ranges::shuffle(labels, random_);
  std::ranges::shuffle(edges, random_);
  for (Edge& edge : edges) {
    edge = {labels[edge.first], labels[edge.second]};
    if (OneIn(2)) std::swap(edge.first, edge.second);
  }
  return edges;
}

}  // namespace assay
