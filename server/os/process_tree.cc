#include "server/os/process_tree.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>
#include <vector>

namespace assay {

int64_t ResidentBytesOfTree(pid_t root) {
  int64_t pages = 0;
  for (std::vector<pid_t> pending = {root}; !pending.empty();) {
    const std::filesystem::path process = "/proc/" + std::to_string(pending.back());
    pending.pop_back();

    int64_t mapped = 0;
    int64_t resident = 0;
    std::ifstream(process / "statm") >> mapped >> resident;
    pages += resident;

    // A process may end while we look, which is no error.
    std::error_code ended;
    for (std::filesystem::directory_iterator thread(process / "task", ended), end;
         !ended && thread != end; thread.increment(ended)) {
      std::ifstream children(thread->path() / "children");
      for (pid_t child = 0; children >> child;) pending.push_back(child);
    }
  }
  return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace assay
