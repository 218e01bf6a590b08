#include "server/sandbox/helper/steady_timing.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>

#include "server/os/fd.h"
#include "server/sandbox/helper/root.h"

namespace assay::box {

void FixMemoryLayout() {
  // In the usual layout, mappings would then start right below the stack's limit, where a local
  // array that is too large would overwrite them instead of faulting.
  personality(ADDR_NO_RANDOMIZE | ADDR_COMPAT_LAYOUT);
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
}

cpu_set_t PinTo(int cpu) {
  cpu_set_t before{};
  sched_getaffinity(0, sizeof before, &before);
  if (cpu < 0) return before;
  cpu_set_t mask{};
  CPU_SET(cpu, &mask);
  sched_setaffinity(0, sizeof mask, &mask);
  return before;
}

void RaisePriority() {
  const int nice = std::max(getpriority(PRIO_PROCESS, 0) - 10, PRIO_MIN);
  if (setpriority(PRIO_PROCESS, 0, nice) != 0) return;
  // Where the kernel schedules by session, a process's own priority counts only within that.
  const Fd session(open(OnHost("/proc/self/autogroup").c_str(), O_WRONLY | O_CLOEXEC));
  const std::string text = std::to_string(nice);
  // Without CAP_SYS_ADMIN, the whole machine gets one such write in 100 ms.
  for (int tries = 0;
       write(session.get(), text.data(), text.size()) < 0 && errno == EAGAIN && tries < 20; ++tries)
    usleep(25'000);
}

}  // namespace assay::box
