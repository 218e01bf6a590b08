#include "solvers/sdk/reader.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <system_error>

#include "solvers/sdk/read_error.h"
#include "solvers/sdk/reader_hooks.h"
#include "solvers/sdk/text.h"

namespace assay::sdk {
namespace {

using internal::Concat;
using internal::DropPrefix;
using internal::IsDigit;
using internal::IsSpace;

constexpr size_t kShownBytes = 32;

bool StartsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

bool IsBlank(std::string_view text) { return std::ranges::all_of(text, IsSpace); }

bool IsWholeNumber(std::string_view token) {
  if (token == "0") return true;
  DropPrefix(token, '-');
  return !token.empty() && token[0] != '0' && std::ranges::all_of(token, IsDigit);
}

bool Parse(std::string_view token, int64_t& value) {
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  return error == std::errc() && end == token.data() + token.size();
}

bool Parse(std::string_view token, double& value) {
  if (DropPrefix(token, '+') && token.starts_with('-')) return false;
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  // That does not tell a number that is too large from one that rounds to 0.
  if (error == std::errc::result_out_of_range)
    value = std::strtod(std::string(token).c_str(), nullptr);
  return error != std::errc::invalid_argument && end == token.data() + token.size();
}

// -1 if the token is not in plain notation. Zero has no sign.
int DecimalsOf(std::string_view token) {
  if (DropPrefix(token, '-') && token.find_first_not_of("0.") == std::string_view::npos) {
    return -1;
  }
  const size_t point = token.find('.');
  if (token.starts_with('-') || !IsWholeNumber(token.substr(0, point))) return -1;
  if (point == std::string_view::npos) return 0;
  const std::string_view digits = token.substr(point + 1);
  const bool is_plain = !digits.empty() && std::ranges::all_of(digits, IsDigit);
  return is_plain ? static_cast<int>(digits.size()) : -1;
}

// The server escapes whatever is not printable.
std::string Show(std::string_view token) {
  size_t shown = std::min(token.size(), kShownBytes);
  while (shown > 0 && shown < token.size() && !StartsCharacter(token[shown])) --shown;
  const std::string_view quote = IsWholeNumber(token) ? "" : "\"";
  return Concat(quote, token.substr(0, shown), shown < token.size() ? "…" : "", quote);
}

}  // namespace

int Reader::Int(std::string_view name, int min, int max) {
  return static_cast<int>(Long(name, min, max));
}

int64_t Reader::Long(std::string_view name, int64_t min, int64_t max) {
  const int64_t value = Number(name, min, max);
  if (Hooks* const hooks = Hooks::Of(*this)) hooks->OnNumber(name, value, min, max);
  return value;
}

int64_t Reader::Number(std::string_view name, int64_t min, int64_t max) {
  const std::string_view token = NextToken();
  int64_t value = 0;
  const bool whole = IsWholeNumber(token);
  if (whole && Parse(token, value) && value >= min && value <= max) return value;
  if (!ok()) return min;
  RejectNumber(name, token, Concat(whole ? "" : "a whole number from ", min, " to ", max));
  return min;
}

std::vector<int> Reader::Ints(std::string_view name, int count, int min, int max) {
  const std::vector<int64_t> values = Longs(name, count, min, max);
  return {values.begin(), values.end()};
}

std::vector<int64_t> Reader::Longs(std::string_view name, int count, int64_t min, int64_t max) {
  std::vector<int64_t> values(std::max(count, 0));
  for (int64_t& value : values) value = Long(name, min, max);
  if (Hooks* const hooks = Hooks::Of(*this)) hooks->OnList();
  return values;
}

double Reader::Real(std::string_view name, double min, double max) {
  const std::string_view token = NextToken();
  double value = 0;
  const bool decimal = token.find_first_not_of("0123456789.eE+-") == std::string_view::npos &&
                       (layout_ == Layout::kFree || !token.starts_with('+'));
  if (decimal && Parse(token, value) && std::isfinite(value) && value >= min && value <= max) {
    if (Hooks* const hooks = Hooks::Of(*this)) hooks->OnReal(name, value, min, max);
    return value;
  }
  RejectNumber(name, token, Concat("a number from ", min, " to ", max));
  return min;
}

double Reader::Real(std::string_view name, double min, double max, int min_decimals,
                    int max_decimals) {
  const double value = Real(name, min, max);
  const std::string_view token = text_.substr(token_start_, position_ - token_start_);
  const int decimals = DecimalsOf(token.substr(token.starts_with('+') ? 1 : 0));
  if (decimals >= min_decimals && decimals <= max_decimals) return value;
  Reject(name, token,
         Concat("a plain number with ", min_decimals,
                min_decimals == max_decimals ? "" : Concat(" to ", max_decimals), " decimals"));
  return min;
}

std::string Reader::Word(std::string_view name, size_t min_length, size_t max_length,
                         std::string_view alphabet) {
  const std::string_view token = NextToken();
  const bool spelt =
      alphabet.empty() || token.find_first_not_of(alphabet) == std::string_view::npos;
  if (spelt && token.size() >= min_length && token.size() <= max_length) {
    if (Hooks* const hooks = Hooks::Of(*this)) {
      hooks->OnWord(name, token.size(), min_length, max_length);
    }
    return std::string(token);
  }
  Reject(name, token,
         Concat(min_length, " to ", max_length, " characters", alphabet.empty() ? "" : " out of ",
                alphabet));
  std::string least(min_length, alphabet.empty() ? 'a' : alphabet[0]);
  return least;
}

std::string Reader::OneOf(std::string_view name, const std::vector<std::string_view>& words) {
  const std::string_view token = NextToken();
  if (std::ranges::count(words, token) > 0) return std::string(token);
  std::string expected;
  for (const std::string_view word : words)
    expected.append(expected.empty() ? "one of " : ", ").append(word);
  Reject(name, token, expected);
  return std::string(words.empty() ? "" : words.front());
}

void Reader::EndLine() {
  if (layout_ == Layout::kFree) return;
  if (!at_line_start_) RejectExtra("the end of the line");
  at_line_start_ = true;
  if (Hooks* const hooks = Hooks::Of(*this)) hooks->OnLineEnd();
}

void Reader::EmptyLine() {
  EndLine();
  if (Hooks* const hooks = Hooks::Of(*this)) hooks->OnList();
  EndLine();
}

bool Reader::AtEnd() const {
  if (!ok()) return true;
  if (Hooks* const hooks = Hooks::Of(*this)) hooks->BeforeToken(position_);
  return IsBlank(text_.substr(position_));
}

void Reader::Require(bool condition, std::string_view complaint) {
  if (!condition) Fail(complaint);
}

void Reader::Finish() {
  EndLine();
  RejectExtra("the end of the file");
}

std::string_view Reader::NextToken() {
  if (!ok()) return "";
  Hooks* const hooks = Hooks::Of(*this);
  if (hooks != nullptr) hooks->BeforeToken(position_);
  const bool crosses_lines = at_line_start_ || layout_ == Layout::kFree;
  while (position_ < text_.size() && IsSpace(text_[position_]) &&
         (crosses_lines || text_[position_] != '\n')) {
    ++position_;
  }
  token_start_ = position_;
  while (position_ < text_.size() && !IsSpace(text_[position_])) ++position_;
  at_line_start_ = false;
  const std::string_view token = text_.substr(token_start_, position_ - token_start_);
  if (hooks != nullptr && !token.empty()) hooks->OnToken(token);
  return token;
}

void Reader::Reject(std::string_view name, std::string_view token, std::string_view expected) {
  if (!ok()) return;
  if (!token.empty()) {
    Fail(Concat(name, " is ", Show(token), ", expected ", expected));
    return;
  }
  std::string_view cause = AtEnd() ? "the file ends early" : "the line ends early";
  if (IsBlank(text_)) cause = "the file is empty";
  Fail(Concat(name, " is missing (", cause, "), expected ", expected));
}

void Reader::RejectNumber(std::string_view name, std::string_view token,
                          std::string_view expected) {
  std::string_view advice;
  if (token.find('\0') != std::string_view::npos) {
    advice = "; the file may be UTF-16 without a byte-order mark, so save it as UTF-8";
  } else if (!token.empty() && std::ranges::none_of(token, IsDigit)) {
    if (IsBlank(text_.substr(0, token_start_))) advice = "; remove any title line";
  } else if (token.find_first_of(",;") != std::string_view::npos) {
    advice = "; separate values with spaces, and use no commas or semicolons";
  }
  Reject(name, token, Concat(expected, advice));
}

void Reader::RejectExtra(std::string_view expected) {
  const size_t last_value = token_start_;
  const std::string_view token = NextToken();
  if (token.empty()) {
    token_start_ = last_value;
  } else {
    Fail(Concat("extra value ", Show(token), ", expected ", expected));
  }
}

void Reader::Fail(std::string_view complaint) {
  if (!ok()) return;
  const std::string_view before = text_.substr(0, token_start_);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  error_ = Concat("line ", std::ranges::count(before, '\n') + 1, ", column ",
                  std::ranges::count_if(line, StartsCharacter) + 1, ": ", complaint);
  if (Hooks::Of(*this) != nullptr) internal::StopReading();
}

}  // namespace assay::sdk
