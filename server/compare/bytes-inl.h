// Classes of bytes, as vector masks. Compiled once for each Highway target, hence the odd guard.

#if defined(SERVER_COMPARE_BYTES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SERVER_COMPARE_BYTES_INL_H_
#undef SERVER_COMPARE_BYTES_INL_H_
#else
#define SERVER_COMPARE_BYTES_INL_H_
#endif

#include <cstdint>

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace assay::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// At most 64 lanes, so that a mask fits a uint64_t.
using Bytes = hn::CappedTag<uint8_t, 64>;
inline constexpr size_t kLanes = hn::MaxLanes(Bytes());

template <typename D>
HWY_INLINE hn::Vec<D> LoadBytes(D d, const char* bytes) {
  return hn::LoadU(d, reinterpret_cast<const uint8_t*>(bytes));
}

template <typename V>
HWY_INLINE auto Equals(V bytes, uint8_t value) {
  return hn::Eq(bytes, hn::Set(hn::DFromV<V>(), value));
}

template <typename V>
HWY_INLINE auto InRange(V bytes, uint8_t first, uint8_t last) {
  const hn::DFromV<V> d;
  return hn::Lt(hn::Sub(bytes, hn::Set(d, first)), hn::Set(d, last - first + 1));
}

template <typename V>
HWY_INLINE auto Spaces(V bytes) {
  return hn::Or(Equals(bytes, ' '), InRange(bytes, '\t', '\r'));
}

template <typename V>
HWY_INLINE V LowerCase(V bytes) {
  const V lowered = hn::Add(bytes, hn::Set(hn::DFromV<V>(), 'a' - 'A'));
  return hn::IfThenElse(InRange(bytes, 'A', 'Z'), lowered, bytes);
}

}  // namespace assay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // SERVER_COMPARE_BYTES_INL_H_
