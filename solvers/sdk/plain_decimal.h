#ifndef SOLVERS_SDK_PLAIN_DECIMAL_H_
#define SOLVERS_SDK_PLAIN_DECIMAL_H_

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

namespace assay::sdk::internal {

// Set when any Writer of this thread gets a double, since its layout has no room for a flag.
inline thread_local bool wrote_plain_real = false;

// In plain notation: the least has 324 decimals.
inline constexpr int kLongestDouble = 400;

// The fewest digits that read back as `value`, without an exponent.
inline std::string PlainDecimal(double value) {
  std::array<char, kLongestDouble> text;
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr};
}

// As printf's "%.*f", whatever the locale. `Real` may be a long double that holds a 64-bit integer.
template <typename Real>
std::string WithDecimals(Real value, int decimals) {
  std::string text(kLongestDouble + std::max(decimals, 0), '\0');
  const char* const end = std::to_chars(text.data(), text.data() + text.size(), value,
                                        std::chars_format::fixed, decimals)
                              .ptr;
  text.resize(end - text.data());
  return text;
}

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_PLAIN_DECIMAL_H_
