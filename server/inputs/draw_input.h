#ifndef SERVER_INPUTS_DRAW_INPUT_H_
#define SERVER_INPUTS_DRAW_INPUT_H_

#include <cstdint>
#include <optional>
#include <string>

#include "server/inputs/draw_values.h"
#include "server/inputs/shape.h"

namespace assay {

inline constexpr int64_t kMaxDrawnBytes = 12 << 20;
inline constexpr int64_t kLargestDrawnSize = 2'000'000;

struct DrawStyle {
  uint64_t seed = 0;
  // No count or length goes above this, unless it must.
  int64_t size = 10;
  // The same for the number of cases.
  int64_t cases = 1;
  // Whether counts and lengths are all as high as they may be.
  bool is_full = false;
  // For every row and column. By default each has its own, at random.
  std::optional<Spread> spread;
};

// Nothing if the shape's rules cannot be met so, or the input would exceed kMaxDrawnBytes.
std::optional<std::string> DrawInput(const Shape& shape, const DrawStyle& style);

}  // namespace assay

#endif  // SERVER_INPUTS_DRAW_INPUT_H_
