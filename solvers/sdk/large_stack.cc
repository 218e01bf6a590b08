#include "solvers/sdk/large_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cerrno>
#include <cstring>

#include "solvers/sdk/misuse.h"

namespace assay::sdk::internal {

// The main stack cannot grow that far, since the libraries were mapped by its old limit. A thread
// would make every allocation take a lock.
void RunOnLargeStack(size_t bytes, absl::FunctionRef<void()> work) {
  constexpr size_t kGuardBytes = size_t{16} << 20;
  const size_t size = bytes + kGuardBytes;
  void* const stack = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED || mprotect(stack, kGuardBytes, PROT_NONE) != 0) {
    Misuse("the plugin cannot have a stack of ", bytes >> 20, " MiB: ", std::strerror(errno));
  }
  madvise(stack, size, MADV_NOHUGEPAGE);  // Each child process would have to split a huge page.

  static thread_local const absl::FunctionRef<void()>* current = nullptr;
  current = &work;
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack, .ss_size = size};
  callee.uc_link = &caller;
  makecontext(&callee, [] { (*current)(); }, 0);
  swapcontext(&caller, &callee);
  current = nullptr;
  munmap(stack, size);
}

}  // namespace assay::sdk::internal
