#ifndef SERVER_SANDBOX_HELPER_METER_H_
#define SERVER_SANDBOX_HELPER_METER_H_

#include <sys/types.h>

#include <cstdint>

#include "server/sandbox/protocol.h"

namespace assay::box {

// Limits and measures all processes of one run. It is used by the run's init.
class Meter {
 public:
  struct Usage {
    int64_t cpu_ns = 0;
    bool out_of_memory = false;
  };

  virtual ~Meter() = default;

  // Like fork(2), with the child under the request's memory and process limits.
  virtual pid_t Fork(const Request& request) = 0;

  virtual Usage Measure() = 0;
  // The longest time allowed between calls to Measure.
  virtual int64_t interval_ns() const = 0;
  // The finished run's peak memory, given the largest resident size of any of its processes.
  virtual int64_t PeakBytes(int64_t resident_bytes) = 0;
};

}  // namespace assay::box

#endif  // SERVER_SANDBOX_HELPER_METER_H_
