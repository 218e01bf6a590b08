#ifndef SERVER_OS_PROCESS_TREE_H_
#define SERVER_OS_PROCESS_TREE_H_

#include <sys/types.h>

#include <cstdint>

namespace assay {

// The memory that `root` and its living descendants have in RAM now. Pages that they share are
// counted for each.
int64_t ResidentBytesOfTree(pid_t root);

}  // namespace assay

#endif  // SERVER_OS_PROCESS_TREE_H_
