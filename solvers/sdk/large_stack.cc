#include "solvers/sdk/large_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cerrno>
#include <cstring>

#include "solvers/sdk/misuse.h"

// AddressSanitizer reports false errors after an exception on a stack that it was not told of. Its
// functions exist only if the plugin was built with it, and their header only if the compiler was.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __sanitizer_start_switch_fiber(void**, const void*, size_t);
extern "C" [[gnu::weak]] void __sanitizer_finish_switch_fiber(void*, const void**, size_t*);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace assay::sdk::internal {
namespace {

thread_local const std::function<void()>* current_work = nullptr;

bool IsSanitized() { return __sanitizer_start_switch_fiber != nullptr; }

void RunCurrentWork() {
  const void* caller_stack = nullptr;
  size_t caller_size = 0;
  if (IsSanitized()) __sanitizer_finish_switch_fiber(nullptr, &caller_stack, &caller_size);
  (*current_work)();
  if (IsSanitized()) __sanitizer_start_switch_fiber(nullptr, caller_stack, caller_size);
}

}  // namespace

// The main stack cannot grow that far, since the libraries were mapped by its old limit. A thread
// would make every allocation take a lock.
void RunOnLargeStack(size_t bytes, const std::function<void()>& work) {
  constexpr size_t kGuardBytes = size_t{16} << 20;
  const size_t size = bytes + kGuardBytes;
  void* const stack = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED || mprotect(stack, kGuardBytes, PROT_NONE) != 0) {
    Misuse("the plugin cannot have a stack of ", bytes >> 20, " MiB: ", std::strerror(errno));
  }
  madvise(stack, size, MADV_NOHUGEPAGE);  // Each child process would have to split a huge page.

  current_work = &work;
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack, .ss_size = size};
  callee.uc_link = &caller;
  makecontext(&callee, RunCurrentWork, 0);
  void* sanitizer_state = nullptr;
  if (IsSanitized()) __sanitizer_start_switch_fiber(&sanitizer_state, stack, size);
  swapcontext(&caller, &callee);
  if (IsSanitized()) __sanitizer_finish_switch_fiber(sanitizer_state, nullptr, nullptr);
  current_work = nullptr;
  munmap(stack, size);
}

}  // namespace assay::sdk::internal
