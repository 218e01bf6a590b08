// The SDK's core is exported with problems, and so may use only the standard library.

#ifndef SOLVERS_SDK_TEXT_H_
#define SOLVERS_SDK_TEXT_H_

#include <locale>
#include <sstream>
#include <string>
#include <string_view>

namespace assay::sdk::internal {

inline constexpr std::string_view kSpaces = " \t\n\v\f\r";

constexpr bool IsSpace(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
constexpr bool IsDigit(char byte) { return byte >= '0' && byte <= '9'; }

// Returns whether `text` started with it.
constexpr bool DropPrefix(std::string_view& text, char prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(1);
  return true;
}

// For messages.
template <typename... Parts>
std::string Concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_TEXT_H_
