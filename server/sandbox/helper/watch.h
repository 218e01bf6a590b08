#ifndef SERVER_SANDBOX_HELPER_WATCH_H_
#define SERVER_SANDBOX_HELPER_WATCH_H_

#include <sched.h>
#include <sys/types.h>

#include <cstdint>

#include "server/sandbox/helper/call_monitor.h"
#include "server/sandbox/helper/executable.h"
#include "server/sandbox/helper/meter.h"
#include "server/sandbox/protocol.h"

namespace assay::box {

// A program that the init has forked and traces.
struct StartedRun {
  pid_t program;
  int64_t start_ns;
  const Request& request;
  const Budget& budget;
  const ExecutableSizes& executable;
  // Not for a language's runtime, which checks its own stacks and may fault on purpose.
  bool traces_threads = false;
  // The init starts on the program's CPU, which is quickest for a short run, and then leaves it.
  cpu_set_t all_cpus;
};

// Waits until the program ends, a limit is reached or `socket` is readable. Then kills every other
// process of the namespace, and waits for them. Only for process 1, with SIGCHLD blocked.
Report Watch(const StartedRun& run, Meter& meter, CallMonitor& monitor, int socket);

}  // namespace assay::box

#endif  // SERVER_SANDBOX_HELPER_WATCH_H_
