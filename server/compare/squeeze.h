#ifndef SERVER_COMPARE_SQUEEZE_H_
#define SERVER_COMPARE_SQUEEZE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "server/compare/rules.h"

namespace assay {

// The start of a text in a form where what the rules ignore is gone: each gap is one byte, "\n" or
// " ", unless gaps must be identical, and letters are lower case if case is ignored.
class Squeezed {
 public:
  // Small enough for two of these and their sources to stay in the L1 cache.
  static constexpr size_t kCapacity = 8192;
  static constexpr size_t kBlock = 64;
  static constexpr size_t kMaxBlocks = 512;

  // Squeezes whole blocks of `raw`, which is not empty, until about `wanted` bytes have come out.
  Squeezed(std::string_view raw, size_t wanted, const Rules& rules);

  // kBlock spaces follow it in memory, so a vector may be loaded at any of its bytes.
  std::string_view text() const { return {text_.data(), block_starts_[blocks_]}; }

  // Where a byte of text() came from.
  size_t RawOffset(size_t offset) const;

 private:
  std::string_view raw_;
  bool keeps_gaps_;
  size_t blocks_;
  std::array<uint16_t, kMaxBlocks + 1> block_starts_;
  std::array<char, kCapacity + (2 * kBlock)> text_;
};

}  // namespace assay

#endif  // SERVER_COMPARE_SQUEEZE_H_
