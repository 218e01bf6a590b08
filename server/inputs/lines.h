#ifndef SERVER_INPUTS_LINES_H_
#define SERVER_INPUTS_LINES_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace assay {

// The tokens of each line. They point into the text.
using Line = std::vector<std::string_view>;
using Lines = std::vector<Line>;

inline Lines SplitIntoLines(std::string_view text) {
  Lines lines;
  for (const std::string_view line : absl::StrSplit(absl::StripSuffix(text, "\n"), '\n')) {
    lines.push_back(absl::StrSplit(line, ' ', absl::SkipEmpty()));
  }
  return lines;
}

// Where a token is.
struct Place {
  size_t line = 0;
  size_t token = 0;

  bool operator==(const Place&) const = default;
};

// No sum or difference of two integers within this overflows.
inline constexpr int64_t kLargestInteger = 4'500'000'000'000'000'000;

inline std::optional<int64_t> IntegerIn(std::string_view token) {
  int64_t value = 0;
  if (!absl::SimpleAtoi(token, &value) || value > kLargestInteger || value < -kLargestInteger)
    return std::nullopt;
  return value;
}

}  // namespace assay

#endif  // SERVER_INPUTS_LINES_H_
