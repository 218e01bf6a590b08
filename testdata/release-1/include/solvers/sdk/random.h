#ifndef SOLVERS_SDK_RANDOM_H_
#define SOLVERS_SDK_RANDOM_H_

#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace assay::sdk {

// A generator's only source of chance. The algorithm (SplitMix64, with rejection for ranges) is
// fixed, so a seed means the same input on every machine and in every release.
//
// C++ does not fix the order of a call's arguments, so draw at most once in an argument list. Let
// low draws mean simple inputs.
class Random {
 public:
  static constexpr int kFullSize = 100;

  // `size` is from 1 to kFullSize.
  explicit Random(uint64_t seed, int size = kFullSize) : state_(seed), size_(size) {}

  // For shrinking. Each draw is counted from the low end of its range.
  using Draws = std::vector<uint64_t>;
  // Takes `draws` in place of chance. One above its range counts as the highest, and missing ones
  // as 0. They must outlive this object, and so must `log`.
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

 private:
  uint64_t NextBits();
  uint64_t UpTo(uint64_t limit);
  uint64_t Replayed(uint64_t limit);

  uint64_t state_;
  int size_;
  std::optional<std::span<const uint64_t>> replay_;
  Draws* log_ = nullptr;
};

}  // namespace assay::sdk

#endif  // SOLVERS_SDK_RANDOM_H_
