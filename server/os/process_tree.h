#ifndef SERVER_OS_PROCESS_TREE_H_
#define SERVER_OS_PROCESS_TREE_H_

#include <sys/types.h>

#include <cstdint>
#include <vector>

namespace assay {

// `root` and its living descendants.
std::vector<pid_t> ProcessTree(pid_t root);

// Whether every thread of the process waits for something.
bool IsAsleep(pid_t process);

// The memory that `root` and its living descendants have in RAM now. Pages that they share are
// counted for each.
int64_t ResidentBytesOfTree(pid_t root);

}  // namespace assay

#endif  // SERVER_OS_PROCESS_TREE_H_
