#include "server/compare/skip.h"

#include <algorithm>

#include "server/compare/scan.h"
#include "server/compare/squeeze.h"

namespace assay {
namespace {

// The start of the last token that begins in the part where the texts are equal.
size_t LastCommonToken(std::string_view a, std::string_view b, bool ignore_case) {
  size_t offset = CommonPrefix(a, b, ignore_case);
  while (offset > 0 && IsSpace(a[offset - 1])) --offset;
  while (offset > 0 && !IsSpace(a[offset - 1])) --offset;
  return offset;
}

Offsets SkipSqueezed(std::string_view answer, std::string_view output, const Rules& rules) {
  const size_t shorter = std::min(answer.size(), output.size());
  if (shorter <= Squeezed::kBlock) return {};
  const Squeezed expected(answer, shorter, rules);
  const Squeezed actual(output, shorter, rules);

  Offsets skipped;
  if (rules.tolerance) {
    skipped = PassAgreeingTokens(expected, actual, *rules.tolerance);
  } else {
    skipped.answer = skipped.output = LastCommonToken(expected.text(), actual.text(), false);
  }
  if (skipped.answer == 0) return {};
  return {.answer = expected.RawOffset(skipped.answer), .output = actual.RawOffset(skipped.output)};
}

}  // namespace

Offsets SkipAgreement(std::string_view answer, std::string_view output, const Rules& rules) {
  const size_t equal = LastCommonToken(answer, output, rules.ignore_case);
  const Offsets more = SkipSqueezed(answer.substr(equal), output.substr(equal), rules);
  return {.answer = equal + more.answer, .output = equal + more.output};
}

}  // namespace assay
