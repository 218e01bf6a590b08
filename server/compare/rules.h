#ifndef SERVER_COMPARE_RULES_H_
#define SERVER_COMPARE_RULES_H_

#include <optional>

#include "server/compare/number.h"

namespace assay {

// A file is tokens with gaps of whitespace around them. This says when two gaps agree.
enum class Gaps {
  kAny,        // Always.
  kSameLines,  // Between tokens, when both or neither hold a line break.
  kIdentical,  // When they are the same bytes.
};

// What every mode of comparison comes down to.
struct Rules {
  Gaps gaps = Gaps::kAny;
  // Whether a byte-order mark is dropped and UTF-16 converted.
  bool decode = true;
  bool ignore_case = false;
  std::optional<Tolerance> tolerance;
};

constexpr bool IsSpace(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
constexpr bool IsLineBreak(char byte) { return byte == '\n' || byte == '\r'; }

}  // namespace assay

#endif  // SERVER_COMPARE_RULES_H_
