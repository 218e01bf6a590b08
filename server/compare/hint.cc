#include "server/compare/hint.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace assay {
namespace {

bool IsNumber(std::string_view token) { return Decimal(token).valid(); }

bool IsWhole(std::string_view number) {
  return number.find_first_of(".eE") == std::string_view::npos;
}

bool HasDigit(std::string_view text) { return std::ranges::any_of(text, absl::ascii_isdigit); }

std::string_view EncodingHint(const WrongToken& token) {
  if (token.actual.starts_with("\uFEFF")) return "the output has a byte-order mark";
  if (token.actual.starts_with("\xFF\xFE") || token.actual.starts_with("\xFE\xFF")) {
    return "the output is UTF-16; save it as UTF-8";
  }
  if (std::ranges::count(token.actual, '\0') > 1) {
    return "NUL bytes suggest UTF-16 without a byte-order mark, or UTF-32; save it as UTF-8";
  }
  if (absl::StrContains(token.actual, "\u00A0")) return "a no-break space is not a space";
  return "";
}

std::string_view NumberHint(const WrongToken& token, const Rules& rules) {
  const auto [expected, actual, following] = token;
  if (!IsNumber(expected)) return "";
  const auto right = [&](std::string_view number) {
    return TokensWithin(token.expected, number, rules.tolerance.value_or(Tolerance()));
  };
  if (right(actual)) {
    if (IsWhole(expected) && !IsWhole(actual)) {
      return "the value is right; print it as a whole number, without a point or an exponent";
    }
    return "the value is right, but it must be written the same way";
  }
  if (right(absl::StrReplaceAll(actual, {{",", ""}, {"_", ""}, {"'", ""}}))) {
    return "print numbers without commas or other separators";
  }
  if (right(absl::StrReplaceAll(actual, {{",", "."}}))) return "use a point, not a decimal comma";
  return "";
}

std::string_view ExtraTextHint(const WrongToken& token) {
  const auto [expected, actual, following] = token;
  // Another number is a wrong answer, and extra letters on a word are another word.
  if (IsNumber(actual)) return "";
  constexpr std::string_view kPrompt = "text stands before the answer; print no prompts or labels";
  if (const size_t at = actual.find(expected); at != std::string_view::npos) {
    const std::string_view before = actual.substr(0, at);
    const std::string_view after = actual.substr(at + expected.size());
    const bool joined = !before.empty() && absl::ascii_isalpha(before.back());
    if (IsNumber(expected) ? HasDigit(before) || HasDigit(after) : joined || !after.empty()) {
      return "";
    }
    return after.empty() ? kPrompt : "print the answer alone, without units or punctuation";
  }
  if (!IsNumber(expected) && !absl::StrContains(absl::StrCat(actual, following), ':')) return "";
  for (const std::string_view later : absl::StrSplit(following, absl::ByAnyChar(" \t\r\n:=>?"))) {
    if (later == expected) return kPrompt;
  }
  return "";
}

}  // namespace

std::string_view Hint(const WrongToken& token, const Rules& rules) {
  if (const std::string_view hint = EncodingHint(token); !hint.empty()) return hint;
  if (token.expected.empty() || token.actual.empty()) return "";
  if (absl::EqualsIgnoreCase(token.expected, token.actual)) return "upper and lower case differ";
  if (const std::string_view hint = NumberHint(token, rules); !hint.empty()) return hint;
  if (const std::string_view hint = ExtraTextHint(token); !hint.empty()) return hint;
  if (!rules.tolerance || !IsNumber(token.expected)) return "";
  return IsNumber(token.actual) ? "outside the tolerance" : "not a decimal number";
}

}  // namespace assay
