#ifndef SERVER_SANDBOX_SYSCALL_FILTER_H_
#define SERVER_SANDBOX_SYSCALL_FILTER_H_

#include "server/os/file.h"

namespace assay {

// A file with the compiled seccomp filter. Calls that are not on its list fail with ENOSYS, which
// makes runtimes fall back to older ones.
absl::StatusOr<Fd> CompileSyscallFilter();

}  // namespace assay

#endif  // SERVER_SANDBOX_SYSCALL_FILTER_H_
