#ifndef SERVER_OS_PROCESS_TREE_H_
#define SERVER_OS_PROCESS_TREE_H_

#include <sys/types.h>

#include <cstdint>
#include <vector>

#include "absl/time/time.h"

namespace assay {

// `root` and its living descendants.
std::vector<pid_t> ProcessTree(pid_t root);

// Whether every thread of the process waits for something.
bool IsAsleep(pid_t process);

struct SchedulerTimes {
  absl::Duration ran;
  // Ready to run, and without a core.
  absl::Duration waited;
};

// Of all the living threads of `root` and its descendants together.
SchedulerTimes SchedulerTimesOfTree(pid_t root);

// The memory that `root` and its living descendants have in RAM now. Pages that they share are
// counted for each.
int64_t ResidentBytesOfTree(pid_t root);

// The same, with a shared page split among those who have it. It takes longer, the more there is.
int64_t ProportionalBytesOfTree(pid_t root);

}  // namespace assay

#endif  // SERVER_OS_PROCESS_TREE_H_
