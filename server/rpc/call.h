// What every handler does around its work: admission, cancellation and the log line.

#ifndef SERVER_RPC_CALL_H_
#define SERVER_RPC_CALL_H_

#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "grpcpp/server_context.h"
#include "server/log/log.h"
#include "server/os/stop_token.h"

namespace assay {

// Counts the calls in progress, so that the server can drain. Thread-safe.
class Gate {
 public:
  explicit Gate(Log& log) : log_(log) {}

  // Refuses new calls, and waits for the others. Returns whether they ended in time.
  bool Close(absl::Duration patience);

  Log& log() { return log_; }

 private:
  friend class Call;

  Log& log_;
  absl::Mutex mutex_;
  int64_t calls_ = 0;
  bool closed_ = false;
};

// One RPC. Begin and Finish are each called once.
class Call {
 public:
  Call(Gate& gate, grpc::ServerContextBase& context, std::string_view method)
      : gate_(&gate), context_(&context), method_(method) {}

  // The work may start only if this succeeds.
  absl::Status Begin();
  StopToken stop() const;
  grpc::Status Finish(const absl::Status& status, absl::Span<const Log::Field> details = {}) const;

  // The whole of a call whose `work` takes a StopToken and returns a status.
  template <typename Work>
  grpc::Status Run(Work work) {
    const absl::Status admitted = Begin();
    return Finish(admitted.ok() ? work(stop()) : admitted);
  }

  // The same, for `work` that returns the response.
  template <typename Response, typename Work>
  grpc::Status Run(Response* response, Work work) {
    return Run([&](const StopToken& stop) {
      ASSIGN_OR_RETURN(*response, work(stop));
      return absl::OkStatus();
    });
  }

 private:
  Gate* gate_;
  grpc::ServerContextBase* context_;
  std::string_view method_;
  absl::Time start_;
};

}  // namespace assay

#endif  // SERVER_RPC_CALL_H_
