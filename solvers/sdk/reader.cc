#include "solvers/sdk/reader.h"

#include <algorithm>
#include <charconv>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"

namespace assay::sdk {
namespace {

constexpr size_t kShownBytes = 32;

bool StartsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

bool IsBlank(std::string_view text) { return std::ranges::all_of(text, absl::ascii_isspace); }

bool IsWholeNumber(std::string_view token) {
  if (token == "0") return true;
  absl::ConsumePrefix(&token, "-");
  return !token.empty() && token[0] != '0' && std::ranges::all_of(token, absl::ascii_isdigit);
}

template <typename Number>
bool Parse(std::string_view token, Number& value) {
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  return error == std::errc() && end == token.data() + token.size();
}

// The server escapes whatever is not printable.
std::string Show(std::string_view token) {
  size_t shown = std::min(token.size(), kShownBytes);
  while (shown > 0 && shown < token.size() && !StartsCharacter(token[shown])) --shown;
  const std::string_view quote = IsWholeNumber(token) ? "" : "\"";
  return absl::StrCat(quote, token.substr(0, shown), shown < token.size() ? "…" : "", quote);
}

}  // namespace

int Reader::Int(std::string_view name, int min, int max) {
  return static_cast<int>(Long(name, min, max));
}

int64_t Reader::Long(std::string_view name, int64_t min, int64_t max) {
  const std::string_view token = NextToken();
  int64_t value = 0;
  const bool whole = IsWholeNumber(token);
  if (whole && Parse(token, value) && value >= min && value <= max) return value;
  if (!ok()) return min;
  RejectNumber(name, token, absl::StrCat(whole ? "" : "a whole number from ", min, " to ", max));
  return min;
}

std::vector<int> Reader::Ints(std::string_view name, int count, int min, int max) {
  std::vector<int> values(std::max(count, 0));
  for (int& value : values) value = Int(name, min, max);
  return values;
}

double Reader::Real(std::string_view name, double min, double max) {
  const std::string_view token = NextToken();
  double value = 0;
  const bool decimal = token.find_first_not_of("0123456789.eE+-") == std::string_view::npos;
  if (decimal && Parse(token, value) && value >= min && value <= max) return value;
  RejectNumber(name, token, absl::StrCat("a number from ", min, " to ", max));
  return min;
}

std::string Reader::Word(std::string_view name, size_t min_length, size_t max_length,
                         std::string_view alphabet) {
  const std::string_view token = NextToken();
  const bool spelt =
      alphabet.empty() || token.find_first_not_of(alphabet) == std::string_view::npos;
  if (spelt && token.size() >= min_length && token.size() <= max_length) return std::string(token);
  Reject(name, token,
         absl::StrCat(min_length, " to ", max_length, " characters",
                      alphabet.empty() ? "" : " out of ", alphabet));
  std::string least(min_length, alphabet.empty() ? 'a' : alphabet[0]);
  return least;
}

void Reader::EndLine() {
  if (layout_ == Layout::kFree) return;
  if (!at_line_start_) RejectExtra("the end of the line");
  at_line_start_ = true;
}

bool Reader::AtEnd() const { return !ok() || IsBlank(text_.substr(position_)); }

void Reader::Require(bool condition, std::string_view complaint) {
  if (!condition) Fail(complaint);
}

void Reader::Finish() {
  EndLine();
  RejectExtra("the end of the file");
}

std::string_view Reader::NextToken() {
  if (!ok()) return "";
  const bool crosses_lines = at_line_start_ || layout_ == Layout::kFree;
  while (position_ < text_.size() && absl::ascii_isspace(text_[position_]) &&
         (crosses_lines || text_[position_] != '\n')) {
    ++position_;
  }
  token_start_ = position_;
  while (position_ < text_.size() && !absl::ascii_isspace(text_[position_])) ++position_;
  at_line_start_ = false;
  return text_.substr(token_start_, position_ - token_start_);
}

void Reader::Reject(std::string_view name, std::string_view token, std::string_view expected) {
  if (!ok()) return;
  if (!token.empty()) {
    Fail(absl::StrCat(name, " is ", Show(token), ", expected ", expected));
    return;
  }
  std::string_view cause = AtEnd() ? "the file ends early" : "the line ends early";
  if (IsBlank(text_)) cause = "the file is empty";
  Fail(absl::StrCat(name, " is missing (", cause, "), expected ", expected));
}

void Reader::RejectNumber(std::string_view name, std::string_view token,
                          std::string_view expected) {
  std::string_view advice;
  if (absl::StrContains(token, '\0')) {
    advice = "; the file may be UTF-16 without a byte-order mark, so save it as UTF-8";
  } else if (!token.empty() && std::ranges::none_of(token, absl::ascii_isdigit)) {
    if (IsBlank(text_.substr(0, token_start_))) advice = "; remove any title line";
  } else if (token.find_first_of(",;") != std::string_view::npos) {
    advice = "; separate values with spaces, and use no commas or semicolons";
  }
  Reject(name, token, absl::StrCat(expected, advice));
}

void Reader::RejectExtra(std::string_view expected) {
  const size_t last_value = token_start_;
  const std::string_view token = NextToken();
  if (token.empty()) {
    token_start_ = last_value;
  } else {
    Fail(absl::StrCat("extra value ", Show(token), ", expected ", expected));
  }
}

void Reader::Fail(std::string_view complaint) {
  if (!ok()) return;
  const std::string_view before = text_.substr(0, token_start_);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  error_ = absl::StrFormat("line %d, column %d: %s", std::ranges::count(before, '\n') + 1,
                           std::ranges::count_if(line, StartsCharacter) + 1, complaint);
}

}  // namespace assay::sdk
