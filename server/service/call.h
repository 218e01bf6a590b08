#ifndef SERVER_SERVICE_CALL_H_
#define SERVER_SERVICE_CALL_H_

#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "google/protobuf/message.h"
#include "server/log/log.h"
#include "server/metrics/metrics.h"
#include "server/os/stop_token.h"
#include "server/service/gate.h"

namespace assay {

// A transport's side of one call.
class CallTransport {
 public:
  using Message = google::protobuf::Message;

  // Reads the next request, and returns false if there is none. Only an upload's may block.
  virtual absl::StatusOr<bool> Receive(Message& request) = 0;
  // How large the request that was read last was on the wire.
  virtual int64_t request_bytes() const = 0;
  // Never blocks.
  virtual void Send(const Message& reply) = 0;
  // The last use of this object. It keeps `admission` for as long as it has replies to send.
  virtual void Finish(const absl::Status& status, std::unique_ptr<Gate::Admission> admission) = 0;

  virtual bool IsCancelled() const = 0;
  // Whether so many replies wait for the caller that no more should be sent for now.
  virtual bool IsBacklogged() const { return false; }

 protected:
  ~CallTransport() = default;
};

// One call in progress, over any transport. It holds no thread: whoever has it may reply later, and
// must finish it once. Thread-safe.
class Call {
 public:
  Call(std::string_view method, CallTransport& transport, Log& log, Metrics& metrics)
      : method_(method), log_(log), metrics_(metrics), transport_(&transport) {}

  // Identifies the caller, and checks their role and the limits. Nothing else but Finish may come
  // before it has succeeded.
  absl::Status Begin(Gate& gate, CallKind kind, Role least_role, const Credentials& credentials);

  const Caller& caller() const { return *caller_; }

  // Valid while this object lives.
  StopToken stop() const;
  bool IsBacklogged() const;

  // Not at the same time as Finish.
  absl::StatusOr<bool> Receive(CallTransport::Message& request);
  // Counts the request toward the Gate's limit on memory, until the call ends.
  absl::Status HoldRequest();
  // The same for so many bytes.
  absl::Status Hold(int64_t bytes) { return admission_->Hold(bytes); }

  void Send(const CallTransport::Message& reply);

  // Logs and counts the call, and gives the caller what they may see of `status`.
  void Finish(const absl::Status& status, absl::Span<const Log::Field> details = {});

  template <typename Reply>
  void FinishWith(const absl::StatusOr<Reply>& reply, absl::Span<const Log::Field> details = {}) {
    if (reply.ok()) Send(*reply);
    Finish(reply.status(), details);
  }

 private:
  const std::string_view method_;
  const absl::Time start_ = absl::Now();
  Log& log_;
  Metrics& metrics_;
  // Null until it is known.
  std::shared_ptr<const Caller> caller_;
  std::unique_ptr<Gate::Admission> admission_;
  mutable absl::Mutex mutex_;
  // Null once the call is finished.
  CallTransport* transport_ ABSL_GUARDED_BY(mutex_);
};

using CallPtr = std::shared_ptr<Call>;

}  // namespace assay

#endif  // SERVER_SERVICE_CALL_H_
