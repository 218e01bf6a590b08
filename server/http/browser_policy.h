#ifndef SERVER_HTTP_BROWSER_POLICY_H_
#define SERVER_HTTP_BROWSER_POLICY_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "server/http/exchange.h"

namespace assay {

// Keeps web pages out. Any page that the operator visits can make their browser send a request,
// even to loopback.
struct BrowserPolicy {
  // INVALID_ARGUMENT for an origin that no browser would send.
  absl::Status Validate() const;

  // PERMISSION_DENIED for a request that a page may not make.
  absl::Status Check(const HttpRequest& request) const;

  // Such as "https://ide.example.org", or "*" for all.
  std::vector<std::string> origins;
  // A page can have its own name resolve to this server, and is then of the same origin. So a
  // server that asks for no proof answers only to addresses, to names without a dot, and to
  // `hosts`.
  bool checks_host = false;
  std::vector<std::string> hosts;
};

// For a request that has passed the check: what lets its page read the response.
HttpHeaders CorsHeadersFor(const HttpRequest& request);

}  // namespace assay

#endif  // SERVER_HTTP_BROWSER_POLICY_H_
