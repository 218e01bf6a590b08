#include "tools/bench/measure.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "server/os/arguments.h"

namespace assay::bench {

double Seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double Rate(int callers, int count, const std::function<void(int, int)>& call) {
  std::atomic<int> next = 0;
  return count / Seconds([&] {
           std::vector<std::jthread> threads;
           threads.reserve(callers);
           for (int caller = 0; caller < callers; ++caller) {
             threads.emplace_back([&, caller] {
               for (int number = next++; number < count; number = next++) call(caller, number);
             });
           }
         });
}

std::pair<double, double> Alternate(const std::function<double()>& first,
                                    const std::function<double()>& second) {
  std::vector<double> firsts;
  std::vector<double> seconds;
  for (int round = 0; round < 5; ++round) {
    firsts.push_back(first());
    seconds.push_back(second());
  }
  return {Median(firsts), Median(seconds)};
}

int Spawn(std::vector<std::string> arguments, const Path& input, const Path& output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  const std::vector<char*> argv = NullTerminated(arguments);
  pid_t pid = 0;
  CHECK_EQ(posix_spawnp(&pid, argv[0], &actions, nullptr, argv.data(), environ), 0) << argv[0];
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  waitpid(pid, &status, 0);
  return status;
}

}  // namespace assay::bench
