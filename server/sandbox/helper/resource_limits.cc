#include "server/sandbox/helper/resource_limits.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "server/sandbox/helper/system.h"

namespace assay::box {
namespace {

constexpr int kOpenFiles = 256;

void SetLimit(int resource, rlim_t soft, rlim_t hard) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit = {.rlim_cur = std::min(soft, limit.rlim_max), .rlim_max = std::min(hard, limit.rlim_max)};
  Must(setrlimit(resource, &limit), "set a resource limit");
}

}  // namespace

ResourceLimits::ResourceLimits()
    : strict_overcommit_(NumberAfter("", Read("/proc/sys/vm/overcommit_memory")) == 2),
      host_memory_bytes_(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) {
  SetLimit(RLIMIT_NOFILE, kOpenFiles + 1, kOpenFiles + 1);
  open_files_ = getdtablesize() - 1;
}

void ResourceLimits::Apply(const Request& request) const {
  SetLimit(RLIMIT_CORE, 0, 0);
  SetLimit(RLIMIT_NOFILE, open_files_, open_files_);
  // Stdout must be able to pass its limit, which is how the server learns of it.
  const int64_t file_bytes = std::max(request.scratch_bytes, request.output_bytes + 1);
  SetLimit(RLIMIT_FSIZE, file_bytes, file_bytes);
  if (request.stack_bytes != 0) {
    return SetLimit(RLIMIT_STACK, request.stack_bytes, request.stack_bytes);
  }
  // Above the memory limit, so that recursion can use all of that. glibc maps as much for every
  // thread, so it must be a size that the kernel grants. Without a limit, glibc maps 2 MiB.
  const int64_t stack_bytes =
      std::min(request.memory_bytes + (int64_t{64} << 20), host_memory_bytes_ / 16 * 15);
  SetLimit(RLIMIT_STACK, strict_overcommit_ ? RLIM_INFINITY : stack_bytes, RLIM_INFINITY);
}

}  // namespace assay::box
