#ifndef SOLVERS_SDK_MISUSE_H_
#define SOLVERS_SDK_MISUSE_H_

#include <cstdio>
#include <cstdlib>

#include "solvers/sdk/text.h"

namespace assay::sdk::internal {

// Ends a plugin for a mistake in its code. The server shows the end of its stderr.
template <typename... Parts>
[[noreturn]] void Misuse(const Parts&... parts) {
  std::fputs(Concat(parts..., "\n").c_str(), stderr);
  std::abort();
}

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_MISUSE_H_
