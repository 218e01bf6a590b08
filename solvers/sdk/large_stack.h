#ifndef SOLVERS_SDK_LARGE_STACK_H_
#define SOLVERS_SDK_LARGE_STACK_H_

#include <cstddef>
#include <functional>

namespace assay::sdk::internal {

// Calls `work` in this thread, on a stack of its own. Only the part that it uses takes memory.
void RunOnLargeStack(size_t bytes, const std::function<void()>& work);

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_LARGE_STACK_H_
