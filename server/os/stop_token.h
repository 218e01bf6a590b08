#ifndef SERVER_OS_STOP_TOKEN_H_
#define SERVER_OS_STOP_TOKEN_H_

#include <functional>
#include <utility>

#include "absl/time/time.h"
#include "server/status/status.h"

namespace assay {

// Lets long work ask whether anyone still wants its result. The default token never says stop.
class StopToken {
 public:
  // How long work may wait on something else before it asks again.
  static constexpr absl::Duration kPollInterval = absl::Milliseconds(10);

  StopToken() = default;
  explicit StopToken(std::function<bool()> requested) : requested_(std::move(requested)) {}

  bool requested() const { return requested_ && requested_(); }

  absl::Status Check() const {
    return requested() ? absl::CancelledError("cancelled, or past the deadline") : absl::OkStatus();
  }

 private:
  std::function<bool()> requested_;
};

}  // namespace assay

#endif  // SERVER_OS_STOP_TOKEN_H_
