#ifndef SOLVERS_SDK_VALID_UTF8_H_
#define SOLVERS_SDK_VALID_UTF8_H_

#include <string>
#include <string_view>

#include "absl/strings/str_format.h"
#include "utf8_validity.h"

namespace assay::sdk::internal {

// A string field must be valid UTF-8, and a complaint may quote any bytes.
inline std::string ValidUtf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const size_t good = utf8_range::SpanStructurallyValid(text);
    valid += text.substr(0, good);
    if (good == text.size()) break;
    absl::StrAppendFormat(&valid, "\\x%02x", static_cast<unsigned char>(text[good]));
    text.remove_prefix(good + 1);
  }
  return valid;
}

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_VALID_UTF8_H_
