#include "server/compare/squeeze.h"

#include <algorithm>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/compare/squeeze.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "server/compare/bytes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace assay::HWY_NAMESPACE {
namespace {

// Marks the last byte of each gap that holds a line break. Adding a break's bit to the run of ones
// that `inner` has for its gap carries up to that byte, and `carry` takes it on to the next vector.
HWY_INLINE hn::Mask<Bytes> EndsBrokenGap(hn::Vec<Bytes> bytes, hn::Mask<Bytes> inner,
                                         uint64_t& carry) {
  const Bytes d;
  const uint64_t breaks = hn::BitsFromMask(d, hn::Or(Equals(bytes, '\n'), Equals(bytes, '\r')));
  const uint64_t runs = hn::BitsFromMask(d, inner);
  const __uint128_t sum = __uint128_t{runs} + (breaks & runs) + carry;
  carry = static_cast<uint64_t>(sum >> kLanes);
  const uint64_t ends = (static_cast<uint64_t>(sum) | breaks) & ~runs;
  return hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&ends));
}

// For each choice among eight bytes, where the chosen ones are.
constexpr auto kChosen = [] {
  std::array<std::array<uint8_t, 8>, 256> places{};
  for (size_t choice = 0; choice < places.size(); ++choice) {
    for (uint8_t byte = 0, count = 0; byte < 8; ++byte) {
      if (((choice >> byte) & 1) != 0) places[choice][count++] = byte;
    }
  }
  return places;
}();

// Like hn::CompressStore, whose instruction is slow on Zen 4. Where there is none, GCC copies
// that function's table for every vector.
HWY_INLINE size_t StoreChosen(hn::Vec<Bytes> bytes, hn::Mask<Bytes> chosen, uint8_t* out) {
  const Bytes d;
  if (HWY_TARGET <= HWY_AVX3_DL || kLanes < 8) {
    hn::StoreU(hn::Compress(bytes, chosen), d, out);
    return hn::CountTrue(d, chosen);
  }
  std::array<uint8_t, kLanes> lanes;
  hn::StoreU(bytes, d, lanes.data());
  const uint64_t bits = hn::BitsFromMask(d, chosen);
  const hn::CappedTag<uint8_t, 8> eight;
  size_t size = 0;
  HWY_UNROLL(8)
  for (size_t i = 0; i < kLanes; i += 8) {
    const auto choice = static_cast<uint8_t>(bits >> i);
    const auto places = hn::LoadU(eight, kChosen[choice].data());
    hn::StoreU(hn::TableLookupBytes(hn::LoadU(eight, &lanes[i]), places), eight, out + size);
    size += hwy::PopCount(choice);
  }
  return size;
}

template <Gaps kGaps>
HWY_INLINE size_t SqueezeVector(const char* raw, bool ignore_case, uint64_t& carry, uint8_t* out) {
  const Bytes d;
  auto bytes = LoadBytes(d, raw);
  if (ignore_case) bytes = LowerCase(bytes);
  if constexpr (kGaps == Gaps::kIdentical) {
    hn::StoreU(bytes, d, out);
    return kLanes;
  }
  const auto spaces = Spaces(bytes);
  const auto inner = hn::And(spaces, Spaces(LoadBytes(d, raw + 1)));
  auto plain = hn::IfThenElse(spaces, hn::Set(d, ' '), bytes);
  if constexpr (kGaps == Gaps::kSameLines) {
    plain = hn::IfThenElse(EndsBrokenGap(bytes, inner, carry), hn::Set(d, '\n'), plain);
  }
  if (kLanes < 64 && hn::AllFalse(d, inner)) {  // Narrower targets have to emulate compression.
    hn::StoreU(plain, d, out);
    return kLanes;
  }
  return StoreChosen(plain, hn::Not(inner), out);
}

template <Gaps kGaps>
size_t SqueezeBlocksWith(std::string_view raw, size_t wanted, bool ignore_case, char* text,
                         uint16_t* block_starts) {
  // Each block looks one byte ahead.
  const size_t blocks = std::min((raw.size() - 1) / Squeezed::kBlock, Squeezed::kMaxBlocks);
  size_t block = 0;
  size_t size = 0;
  uint64_t carry = 0;
  for (; block < blocks && size < wanted; ++block) {
    block_starts[block] = size;
    for (size_t i = 0; i < Squeezed::kBlock; i += kLanes) {
      size += SqueezeVector<kGaps>(&raw[(block * Squeezed::kBlock) + i], ignore_case, carry,
                                   reinterpret_cast<uint8_t*>(text + size));
    }
  }
  block_starts[block] = size;
  std::fill_n(text + size, Squeezed::kBlock, ' ');
  return block;
}

size_t SqueezeBlocks(std::string_view raw, size_t wanted, const Rules& rules, char* text,
                     uint16_t* block_starts) {
  auto* squeeze = SqueezeBlocksWith<Gaps::kAny>;
  if (rules.gaps == Gaps::kSameLines) squeeze = SqueezeBlocksWith<Gaps::kSameLines>;
  if (rules.gaps == Gaps::kIdentical) squeeze = SqueezeBlocksWith<Gaps::kIdentical>;
  return squeeze(raw, wanted, rules.ignore_case, text, block_starts);
}

}  // namespace
}  // namespace assay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay {

HWY_EXPORT(SqueezeBlocks);

Squeezed::Squeezed(std::string_view raw, size_t wanted, const Rules& rules)
    : raw_(raw), keeps_gaps_(rules.gaps == Gaps::kIdentical) {
  blocks_ = HWY_DYNAMIC_DISPATCH(SqueezeBlocks)(raw, std::min(wanted, kCapacity), rules,
                                                text_.data(), block_starts_.data());
}

size_t Squeezed::RawOffset(size_t offset) const {
  if (keeps_gaps_) return offset;
  const uint16_t* after = std::upper_bound(&block_starts_[0], &block_starts_[blocks_], offset);
  const size_t block = after - block_starts_.data() - 1;
  size_t to_pass = offset - block_starts_[block];
  for (size_t raw = block * kBlock;; ++raw) {
    const bool dropped = IsSpace(raw_[raw]) && IsSpace(raw_[raw + 1]);
    if (!dropped && to_pass-- == 0) return raw;
  }
}

}  // namespace assay
#endif
