#ifndef SERVER_WORKER_OUTAGE_H_
#define SERVER_WORKER_OUTAGE_H_

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "server/os/stop_token.h"
#include "server/status/status.h"

namespace assay {

// Repeats `read`, which returns a StatusOr, while the database is out of reach, for up to a minute.
template <typename Read>
auto RetryDuringOutage(Read read, const StopToken& stop) -> decltype(read()) {
  const absl::Time end = absl::Now() + absl::Minutes(1);
  while (true) {
    auto result = read();
    if (!absl::IsUnavailable(result.status()) || absl::Now() > end) return result;
    absl::SleepFor(absl::Milliseconds(250));
    RETURN_IF_ERROR(stop.Check());
  }
}

}  // namespace assay

#endif  // SERVER_WORKER_OUTAGE_H_
