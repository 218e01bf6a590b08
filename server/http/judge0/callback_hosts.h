#ifndef SERVER_HTTP_JUDGE0_CALLBACK_HOSTS_H_
#define SERVER_HTTP_JUDGE0_CALLBACK_HOSTS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace assay {

// The hosts that an operator lets callbacks go to.
class CallbackHosts {
 public:
  // Each is HOST, for any port, or HOST:PORT.
  static absl::StatusOr<CallbackHosts> Parse(const std::vector<std::string>& entries);

  bool empty() const { return entries_.empty(); }

  // INVALID_ARGUMENT unless it is an HTTP or HTTPS URL on one of them. The URL is read by the
  // library that connects to it, so the two cannot differ on its host.
  absl::Status Check(const std::string& url) const;

 private:
  // In the form that a URL's host and port are compared in.
  std::vector<std::string> entries_;
};

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_CALLBACK_HOSTS_H_
