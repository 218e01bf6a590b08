// Ends a plugin's function at its reader's first error. Going on with made-up values could loop or
// crash, and a wrong output would then be the judge's failure.

#ifndef SOLVERS_SDK_READ_ERROR_H_
#define SOLVERS_SDK_READ_ERROR_H_

#include <functional>

namespace assay::sdk::internal {

// Returns when `read` does, or when it calls StopReading. Calls do not nest.
void ReadUntilError(const std::function<void()>& read);

[[noreturn]] void StopReading();

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_READ_ERROR_H_
