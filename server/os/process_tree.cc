#include "server/os/process_tree.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>
#include <vector>

namespace assay {
namespace {

std::filesystem::path FolderOf(pid_t process) { return "/proc/" + std::to_string(process); }

// A process may end while we look, which is no error.
std::vector<std::filesystem::path> ThreadsOf(pid_t process) {
  std::vector<std::filesystem::path> threads;
  std::error_code ended;
  for (std::filesystem::directory_iterator thread(FolderOf(process) / "task", ended), end;
       !ended && thread != end; thread.increment(ended)) {
    threads.push_back(thread->path());
  }
  return threads;
}

}  // namespace

std::vector<pid_t> ProcessTree(pid_t root) {
  std::vector<pid_t> tree = {root};
  for (size_t i = 0; i < tree.size(); ++i) {
    for (const std::filesystem::path& thread : ThreadsOf(tree[i])) {
      std::ifstream children(thread / "children");
      for (pid_t child = 0; children >> child;) tree.push_back(child);
    }
  }
  return tree;
}

bool IsAsleep(pid_t process) {
  return std::ranges::all_of(ThreadsOf(process), [](const std::filesystem::path& thread) {
    std::string stat;
    std::getline(std::ifstream(thread / "stat"), stat, '\0');
    const size_t name_end = stat.rfind(") ");
    return name_end != std::string::npos && stat[name_end + 2] == 'S';
  });
}

SchedulerTimes SchedulerTimesOfTree(pid_t root) {
  SchedulerTimes times;
  for (const pid_t process : ProcessTree(root)) {
    for (const std::filesystem::path& thread : ThreadsOf(process)) {
      int64_t ran = 0;
      int64_t waited = 0;
      std::ifstream(thread / "schedstat") >> ran >> waited;
      times.ran += absl::Nanoseconds(ran);
      times.waited += absl::Nanoseconds(waited);
    }
  }
  return times;
}

int64_t ResidentBytesOfTree(pid_t root) {
  int64_t pages = 0;
  for (const pid_t process : ProcessTree(root)) {
    int64_t mapped = 0;
    int64_t resident = 0;
    std::ifstream(FolderOf(process) / "statm") >> mapped >> resident;
    pages += resident;
  }
  return pages * sysconf(_SC_PAGESIZE);
}

int64_t ProportionalBytesOfTree(pid_t root) {
  int64_t total = 0;
  for (const pid_t process : ProcessTree(root)) {
    std::ifstream fields(FolderOf(process) / "smaps_rollup");
    for (std::string word; fields >> word && word != "Pss:";) {
    }
    if (int64_t kib = 0; fields >> kib) total += kib << 10;
  }
  return total;
}

}  // namespace assay
