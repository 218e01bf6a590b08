#ifndef SERVER_COMPARE_AGREEING_TOKENS_H_
#define SERVER_COMPARE_AGREEING_TOKENS_H_

#include <cstddef>

#include "server/compare/squeeze.h"

namespace assay {

struct Offsets {
  size_t answer = 0;
  size_t output = 0;
};

// Walks over tokens that are equal or within the tolerance, and have equal gaps. Returns where the
// first pair starts that it could not pass.
Offsets PassAgreeingTokens(const Squeezed& answer, const Squeezed& output,
                           const Tolerance& tolerance);

}  // namespace assay

#endif  // SERVER_COMPARE_AGREEING_TOKENS_H_
