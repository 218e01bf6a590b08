#include "server/compare/agreeing_tokens.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "server/compare/scan.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/compare/agreeing_tokens.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "server/compare/bytes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace assay::HWY_NAMESPACE {
namespace {

using Sixteen = hn::Full128<uint8_t>;

// What the last of 16 digits is worth, by how many stand before the point.
constexpr std::array<double, 17> kLastPlace = {1e-16, 1e-15, 1e-14, 1e-13, 1e-12, 1e-11,
                                               1e-10, 1e-9,  1e-8,  1e-7,  1e-6,  1e-5,
                                               1e-4,  1e-3,  1e-2,  1e-1,  1};

// A bit for each of 32 bytes.
template <typename Test>
HWY_INLINE uint64_t Find32(const char* text, Test test) {
  const hn::CappedTag<uint8_t, 32> d;
  uint64_t bits = 0;
  for (size_t i = 0; i < 32; i += hn::MaxLanes(d)) {
    bits |= hn::BitsFromMask(d, test(LoadBytes(d, text + i))) << i;
  }
  return bits;
}

HWY_INLINE std::string_view TokenAt(std::string_view text, size_t start) {
  const char* token = text.data() + start;
  const uint64_t spaces = Find32(token, [](auto bytes) HWY_ATTR { return Spaces(bytes); });
  if (HWY_UNLIKELY(spaces == 0)) return {token, assay::RunLength(text.substr(start), false)};
  return {token, static_cast<size_t>(std::countr_zero(spaces))};
}

// A number to 15 or 16 digits.
struct Approximation {
  hn::Vec<Sixteen> digits;
  bool negative;
  double last_place;
  double error;
};

// Fails unless the token is like -123.456, with under 32 characters and its point in the first 16.
HWY_INLINE bool Approximate(std::string_view token, Approximation& number) {
  if (token.size() >= 32) return false;
  const size_t negative = *token.data() == '-' ? 1 : 0;
  const char* text = token.data() + negative;
  const size_t size = token.size() - negative;
  const uint64_t past_end = uint64_t{1} << size;
  const uint64_t digits =
      Find32(text, [](auto bytes) HWY_ATTR { return InRange(bytes, '0', '9'); });
  const uint64_t others = ~digits & (past_end - 1);
  const size_t point = std::countr_zero(others | past_end);
  if (point >= 16 || (others & (others - 1)) != 0 || others == past_end - 1) return false;
  if (others != 0 && text[point] != '.') return false;

  const Sixteen d;
  const auto lanes = hn::Iota(d, 0);
  const auto after_point = hn::Ge(lanes, hn::Set(d, point));
  const auto bytes = hn::IfThenElse(after_point, LoadBytes(d, text + 1), LoadBytes(d, text));
  const size_t digit_count = size - (point < size ? 1 : 0);
  number.digits =
      hn::IfThenElseZero(hn::Lt(lanes, hn::Set(d, digit_count)), hn::Sub(bytes, hn::Set(d, '0')));
  number.last_place = kLastPlace[point];
  number.negative = negative != 0;
  number.error = digit_count > 16 ? kLastPlace[point] : 0;
  return true;
}

// Four groups of four digits.
HWY_INLINE auto Quadruples(hn::Vec<Sixteen> digits) {
  const hn::Full128<int16_t> d16;
  const auto tens = hn::BitCast(hn::Full128<int8_t>(), hn::Set(d16, 0x01'0A));
  const auto pairs = hn::SatWidenMulPairwiseAdd(d16, digits, tens);
  const auto hundreds = hn::Dup128VecFromValues(d16, 100, 1, 100, 1, 100, 1, 100, 1);
  return hn::WidenMulPairwiseAdd(hn::Full128<int32_t>(), pairs, hundreds);
}

HWY_INLINE bool QuicklyWithin(std::string_view answer, std::string_view output,
                              const Tolerance& tolerance) {
  Approximation a;
  Approximation b;
  if (!Approximate(answer, a) || !Approximate(output, b) || a.negative != b.negative) return false;

  const hn::Full128<int16_t> d16;
  const hn::Full128<int32_t> d32;
  const auto both = hn::OrderedDemote2To(d16, Quadruples(a.digits), Quadruples(b.digits));
  const auto myriads = hn::Dup128VecFromValues(d16, 10000, 1, 10000, 1, 10000, 1, 10000, 1);
  std::array<int32_t, 4> halves;
  hn::StoreU(hn::WidenMulPairwiseAdd(d32, both, myriads), d32, halves.data());
  const auto expected = static_cast<double>((halves[0] * int64_t{100'000'000}) + halves[1]);
  const auto actual = static_cast<double>((halves[2] * int64_t{100'000'000}) + halves[3]);
  return SurelyWithin(expected * a.last_place, actual * b.last_place, a.error + b.error, tolerance);
}

// Numbers whose texts agree up to this decimal place differ by less than the tolerance.
size_t DecisivePlace(double tolerance) {
  size_t place = 1;
  for (; place < kLastPlace.size(); ++place) {
    if (kLastPlace[kLastPlace.size() - 1 - place] <= tolerance) return place;
  }
  return 32;
}

struct DecisivePlaces {
  size_t any;
  // For an answer of at least 1, where a relative tolerance is at least as wide as an absolute one.
  size_t from_one;
};

// Finds the ends of two tokens like -123.456 that agree up to the decisive place, without computing
// their values. Fails for any others.
HWY_INLINE bool AgreeInText(const char* answer, const char* output, DecisivePlaces places,
                            Offsets& sizes) {
  const auto is_digit = [](auto bytes) HWY_ATTR { return InRange(bytes, '0', '9'); };
  const uint64_t sign = *answer == '-' ? 1 : 0;
  const uint64_t answer_others = ~(Find32(answer, is_digit) | sign);
  const uint64_t output_others = ~(Find32(output, is_digit) | sign);
  const size_t point = std::countr_zero(answer_others);
  sizes.answer = std::countr_zero(answer_others & (answer_others - 1));
  sizes.output = std::countr_zero(output_others & (output_others - 1));

  const hn::CappedTag<uint8_t, 32> d;
  uint64_t equal = 0;
  for (size_t i = 0; i < 32; i += hn::MaxLanes(d)) {
    equal |= hn::BitsFromMask(d, hn::Eq(LoadBytes(d, answer + i), LoadBytes(d, output + i))) << i;
  }
  const size_t common = std::min<size_t>(std::countr_one(equal), sizes.answer);
  const size_t place = answer[sign] > '0' ? places.from_one : places.any;
  return point + place < common && answer[point] == '.' && IsSpace(answer[sizes.answer]) &&
         IsSpace(output[sizes.output]);
}

Offsets PassTokens(std::string_view answer, std::string_view output, Tolerance tolerance) {
  const DecisivePlaces places = {
      .any = DecisivePlace(tolerance.absolute),
      .from_one = DecisivePlace(std::max(tolerance.absolute, tolerance.relative))};
  Offsets passed;
  for (Offsets next;;) {
    Offsets sizes;
    const bool agree =
        AgreeInText(answer.data() + next.answer, output.data() + next.output, places, sizes);
    const std::string_view expected =
        agree ? std::string_view(&answer[next.answer], sizes.answer) : TokenAt(answer, next.answer);
    const std::string_view actual =
        agree ? std::string_view(&output[next.output], sizes.output) : TokenAt(output, next.output);
    next.answer += expected.size() + 1;
    next.output += actual.size() + 1;
    if (next.answer >= answer.size() || next.output >= output.size()) return passed;
    if (answer[next.answer - 1] != output[next.output - 1]) return passed;
    if (!agree && HWY_UNLIKELY(!QuicklyWithin(expected, actual, tolerance)) && expected != actual &&
        !TokensWithin(expected, actual, tolerance)) {
      return passed;
    }
    // Gaps that must be identical are not squeezed, and are passed as a row of empty tokens.
    if (!IsSpace(answer[next.answer]) && !IsSpace(output[next.output])) passed = next;
  }
}

}  // namespace
}  // namespace assay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay {

HWY_EXPORT(PassTokens);

Offsets PassAgreeingTokens(const Squeezed& answer, const Squeezed& output,
                           const Tolerance& tolerance) {
  return HWY_DYNAMIC_DISPATCH(PassTokens)(answer.text(), output.text(), tolerance);
}

}  // namespace assay
#endif
