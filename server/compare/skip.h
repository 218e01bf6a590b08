#ifndef SERVER_COMPARE_SKIP_H_
#define SERVER_COMPARE_SKIP_H_

#include <string_view>

#include "server/compare/agreeing_tokens.h"
#include "server/compare/rules.h"

namespace assay {

// The fast path. Given two texts that each start with a token, returns the starts of two later
// tokens before which the texts agree, or zeros. It may stop early for any reason, so it never
// decides that texts differ.
Offsets SkipAgreement(std::string_view answer, std::string_view output, const Rules& rules);

}  // namespace assay

#endif  // SERVER_COMPARE_SKIP_H_
