// What every handler does around its work: admission, cancellation, the log line and the metrics.

#ifndef SERVER_RPC_CALL_H_
#define SERVER_RPC_CALL_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/status.h"
#include "server/log/log.h"
#include "server/metrics/metrics.h"
#include "server/os/stop_token.h"
#include "server/rpc/tokens.h"
#include "server/service/caller.h"
#include "server/status/status.h"

namespace assay {

// Knows the callers, and counts the calls in progress so that the server can drain. Thread-safe.
class Gate {
 public:
  // Without `tokens`, every caller is an admin.
  Gate(Log& log, Metrics& metrics, std::unique_ptr<Tokens> tokens)
      : log_(log), metrics_(metrics), tokens_(std::move(tokens)) {}

  // Refuses new calls, and waits for the others. Returns whether they ended in time.
  bool Close(absl::Duration patience);

  Log& log() { return log_; }

 private:
  friend class Call;

  absl::StatusOr<std::shared_ptr<const Caller>> Identify(
      const grpc::ServerContextBase& context) const;

  Log& log_;
  Metrics& metrics_;
  const std::unique_ptr<Tokens> tokens_;
  absl::Mutex mutex_;
  int64_t calls_ = 0;
  std::map<std::string, int> calls_by_untrusted_;
  bool closed_ = false;
};

// One RPC. Begin and Finish are each called once.
class Call {
 public:
  Call(Gate& gate, grpc::ServerContextBase& context, std::string_view method)
      : gate_(&gate), context_(&context), method_(method) {}

  // The work may start only if this succeeds.
  absl::Status Begin();
  const Caller& caller() const { return *caller_; }
  StopToken stop() const;
  grpc::Status Finish(const absl::Status& status, absl::Span<const Log::Field> details = {}) const;

  // The whole of a call whose `work` takes this object and returns a status.
  template <typename Work>
  grpc::Status Run(Work work) {
    const absl::Status admitted = Begin();
    return Finish(admitted.ok() ? work(*this) : admitted);
  }

  // The same, for `work` that returns the response.
  template <typename Response, typename Work>
  grpc::Status Run(Response* response, Work work) {
    return Run([&](const Call& call) {
      ASSIGN_OR_RETURN(*response, work(call));
      return absl::OkStatus();
    });
  }

 private:
  Gate* gate_;
  grpc::ServerContextBase* context_;
  std::string_view method_;
  absl::Time start_;
  // Null until it is known.
  std::shared_ptr<const Caller> caller_;
};

}  // namespace assay

#endif  // SERVER_RPC_CALL_H_
