#include "solvers/sdk/random.h"

#include <algorithm>
#include <bit>

#include "solvers/sdk/misuse.h"

namespace assay::sdk {

int64_t Random::Long(int64_t min, int64_t max) {
  if (min > max) internal::Misuse("the generator drew from the empty range ", min, " to ", max);
  const auto base = static_cast<uint64_t>(min);
  const uint64_t limit = static_cast<uint64_t>(max) - base;
  const uint64_t draw = replay_ && !replay_->empty() ? Replayed(limit) : UpTo(limit);
  if (log_ != nullptr) log_->push_back(draw);
  return static_cast<int64_t>(base + draw);
}

int Random::Count(int min, int max) {
  // Cubic, so that many sizes give inputs small enough to read.
  constexpr int64_t kFullScale = int64_t{kFullSize} * kFullSize * kFullSize;
  const int64_t reach = (int64_t{max} - min) * size_ * size_ * size_ / kFullScale;
  return Int(min, static_cast<int>(min + reach));
}

uint64_t Random::Replayed(uint64_t limit) {
  const uint64_t draw = std::min(replay_->front(), limit);
  replay_ = replay_->subspan(1);
  return draw;
}

uint64_t Random::NextBits() {
  uint64_t bits = state_ += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

uint64_t Random::UpTo(uint64_t limit) {
  if (limit == 0) return 0;
  while (true) {
    const uint64_t draw = NextBits() >> std::countl_zero(limit);
    if (draw <= limit) return draw;
  }
}

}  // namespace assay::sdk
