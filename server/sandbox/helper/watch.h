#ifndef SERVER_SANDBOX_HELPER_WATCH_H_
#define SERVER_SANDBOX_HELPER_WATCH_H_

#include <sys/types.h>

#include <cstdint>

#include "server/sandbox/helper/meter.h"
#include "server/sandbox/protocol.h"

namespace assay::box {

// Waits until `program` ends, a limit is reached or `socket` is readable. Then kills every other
// process of the namespace, and waits for them. Only for process 1.
Report Watch(pid_t program, int64_t start_ns, const Request& request, Meter& meter, int socket);

}  // namespace assay::box

#endif  // SERVER_SANDBOX_HELPER_WATCH_H_
