#include "server/compare/scan.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "server/compare/rules.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/compare/scan.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "server/compare/bytes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace assay::HWY_NAMESPACE {
namespace {

size_t CommonPrefix(std::string_view a, std::string_view b, bool ignore_case) {
  const Bytes d;
  const size_t size = std::min(a.size(), b.size());
  size_t i = 0;
  for (; i + kLanes <= size; i += kLanes) {
    const auto left = LoadBytes(d, &a[i]);
    const auto right = LoadBytes(d, &b[i]);
    if (hn::AllTrue(d, hn::Eq(left, right))) continue;
    const auto differ =
        ignore_case ? hn::Ne(LowerCase(left), LowerCase(right)) : hn::Ne(left, right);
    if (!hn::AllFalse(d, differ)) return i + hn::FindKnownFirstTrue(d, differ);
  }
  while (i < size && (a[i] == b[i] ||
                      (ignore_case && absl::ascii_tolower(a[i]) == absl::ascii_tolower(b[i])))) {
    ++i;
  }
  return i;
}

size_t RunLength(std::string_view text, bool spaces) {
  const Bytes d;
  size_t i = 0;
  for (; i + kLanes <= text.size(); i += kLanes) {
    const auto found = Spaces(LoadBytes(d, &text[i]));
    const auto ends = spaces ? hn::Not(found) : found;
    if (!hn::AllFalse(d, ends)) return i + hn::FindKnownFirstTrue(d, ends);
  }
  while (i < text.size() && IsSpace(text[i]) == spaces) ++i;
  return i;
}

// Counts the bytes for which the mask `starts(byte before, byte)` is set.
template <typename Starts>
HWY_INLINE size_t CountPairs(char previous, std::string_view text, Starts starts) {
  if (text.empty()) return 0;
  const Bytes d;
  const hn::CappedTag<uint8_t, 1> one;
  size_t count =
      hn::CountTrue(one, starts(LoadBytes(one, &previous), LoadBytes(one, &text.front())));
  size_t i = 1;
  while (i + kLanes <= text.size()) {
    // A set mask is -1, and a lane can count to 255.
    auto counts = hn::Zero(d);
    const size_t end = std::min(text.size(), i + (255 * kLanes));
    HWY_UNROLL(4)
    for (; i + kLanes <= end; i += kLanes) {
      const auto found = starts(LoadBytes(d, &text[i - 1]), LoadBytes(d, &text[i]));
      counts = hn::Sub(counts, hn::VecFromMask(d, found));
    }
    const auto sums = hn::SumsOf8(counts);
    count += hn::ReduceSum(hn::DFromV<decltype(sums)>(), sums);
  }
  for (; i < text.size(); ++i) {
    count += hn::CountTrue(one, starts(LoadBytes(one, &text[i - 1]), LoadBytes(one, &text[i])));
  }
  return count;
}

size_t CountLineBreaks(char previous, std::string_view text) {
  return CountPairs(previous, text, [](auto before, auto bytes) HWY_ATTR {
    return hn::Or(Equals(bytes, '\r'), hn::AndNot(Equals(before, '\r'), Equals(bytes, '\n')));
  });
}

size_t CountTokens(char previous, std::string_view text) {
  return CountPairs(previous, text, [](auto before, auto bytes) HWY_ATTR {
    return hn::AndNot(Spaces(bytes), Spaces(before));
  });
}

}  // namespace
}  // namespace assay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay {

HWY_EXPORT(CommonPrefix);
HWY_EXPORT(RunLength);
HWY_EXPORT(CountLineBreaks);
HWY_EXPORT(CountTokens);

size_t CommonPrefix(std::string_view a, std::string_view b, bool ignore_case) {
  return HWY_DYNAMIC_DISPATCH(CommonPrefix)(a, b, ignore_case);
}

size_t RunLength(std::string_view text, bool spaces) {
  return HWY_DYNAMIC_DISPATCH(RunLength)(text, spaces);
}

size_t CountLineBreaks(char previous, std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(CountLineBreaks)(previous, text);
}

size_t CountTokens(char previous, std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(CountTokens)(previous, text);
}

}  // namespace assay
#endif
