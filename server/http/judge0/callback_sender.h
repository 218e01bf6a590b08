#ifndef SERVER_HTTP_JUDGE0_CALLBACK_SENDER_H_
#define SERVER_HTTP_JUDGE0_CALLBACK_SENDER_H_

#include <atomic>

#include "absl/time/time.h"
#include "server/http/judge0/callback_hosts.h"
#include "server/os/periodic.h"
#include "server/os/thread_pool.h"
#include "server/records/callbacks.h"
#include "server/service/parts.h"

namespace assay {

// Sends the results whose callbacks are due, from any server's submissions. Each goes at least
// once.
class CallbackSender {
 public:
  // The pauses between them double from one second, and add up to over an hour.
  static constexpr int kMaxTries = 13;
  static constexpr absl::Duration kTimeout = absl::Seconds(5);

  // `authorities` is the file of those that vouch for HTTPS receivers.
  CallbackSender(const ServiceParts& parts, CallbackHosts hosts, Path authorities);

 private:
  static constexpr int kMaxSending = 32;

  void StartDue();
  void Try(const Callback& callback);
  // The receiver's HTTP code.
  absl::StatusOr<int> Send(const Callback& callback) const;

  const ServiceParts parts_;
  const CallbackHosts hosts_;
  const Path authorities_;
  std::atomic<int> sending_ = 0;
  ThreadPool threads_{kMaxSending};
  Periodic starter_;
};

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_CALLBACK_SENDER_H_
