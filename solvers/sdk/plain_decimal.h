#ifndef SOLVERS_SDK_PLAIN_DECIMAL_H_
#define SOLVERS_SDK_PLAIN_DECIMAL_H_

#include <array>
#include <charconv>
#include <string>

namespace assay::sdk::internal {

// Set when any Writer of this thread gets a double, since its layout has no room for a flag.
inline thread_local bool wrote_plain_real = false;

// The fewest digits that read back as `value`, without an exponent.
inline std::string PlainDecimal(double value) {
  std::array<char, 400> text;  // The least double has 324 decimals.
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr};
}

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_PLAIN_DECIMAL_H_
