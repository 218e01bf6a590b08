// What the init can learn of its run from /proc. A process is named by its folder there. One that
// has just ended counts as nothing.

#ifndef SERVER_SANDBOX_HELPER_PROCESSES_H_
#define SERVER_SANDBOX_HELPER_PROCESSES_H_

#include <cstdint>
#include <string>
#include <vector>

namespace assay::box {

// All but the init, in order of id.
std::vector<std::string> OtherProcesses();

// Resident memory that no file on disk backs. What maps the run's input is left out.
int64_t PrivateBytes(const std::string& process);
// The same, with each shared page divided among its processes.
int64_t ShareOfPrivateBytes(const std::string& process);

// With the children that it has waited for. In steps of 10 ms.
int64_t CpuNanoseconds(const std::string& process);
// Of all that the caller has waited for.
int64_t ReapedCpuNanoseconds();

// The longest that any living thread has been ready to run without a core.
int64_t LongestWaitNanoseconds();

}  // namespace assay::box

#endif  // SERVER_SANDBOX_HELPER_PROCESSES_H_
