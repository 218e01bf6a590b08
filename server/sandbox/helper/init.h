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
  const Identity& identity;
  Meter& meter;
  std::span<sock_filter> filter;
};

// The life of process 1 of a run's namespaces: waits for a request, starts the program, watches it,
// kills all that is left, and reports. Returns false if the server has gone.
bool ServeOneRun(const Setup& setup);

}  // namespace assay::box

#endif  // SERVER_SANDBOX_HELPER_INIT_H_
