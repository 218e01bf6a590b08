#ifndef SERVER_SANDBOX_HELPER_INIT_H_
#define SERVER_SANDBOX_HELPER_INIT_H_

#include <linux/filter.h>

#include <span>

#include "server/sandbox/helper/identity.h"
#include "server/sandbox/helper/meter.h"

namespace assay::box {

// What the helper sets up once for all its runs.
struct Setup {
  int socket;
  // An eventfd that one init at a time takes, to read the next request.
  int turn;
  const Identity& identity;
  Meter& meter;
  std::span<sock_filter> filter;
};

// An init's exit code.
enum Ending {
  kTurnPassed = 0,
  kFinal = 1,
  // The files in its /tmp count against the cgroup until it is gone, so the helper passes the turn.
  kTurnKept = 2,
};

// The life of process 1 of a run's namespaces: waits for its turn and a request, starts the
// program, watches it, kills all that is left, and reports.
Ending ServeOneRun(const Setup& setup);

}  // namespace assay::box

#endif  // SERVER_SANDBOX_HELPER_INIT_H_
