#include "server/os/host.h"

#include <sched.h>
#include <sys/utsname.h>

#include <system_error>

namespace assay {

int CoreCount() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string HostName() {
  utsname names{};
  uname(&names);
  return names.nodename;
}

std::filesystem::path InstallPrefix() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
}

}  // namespace assay
