#ifndef SERVER_HTTP_LISTENER_H_
#define SERVER_HTTP_LISTENER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/http/exchange.h"
#include "server/rpc/address.h"
#include "server/rpc/tls.h"

namespace assay {

// Speaks HTTP/1.1 on one thread, and bounds what a connection may take of time and memory.
// docs/http.md lists the limits.
class HttpListener {
 public:
  struct Options {
    Address address;
    Tls tls;
    int64_t max_body_bytes = 0;
    // These run on the listener's thread, and so must not block.
    std::function<void(ExchangePtr)> handle;
    // For what could not be read as a request.
    std::function<HttpResponse(int code, std::string_view cause)> refuse;
  };

  static absl::StatusOr<std::unique_ptr<HttpListener>> Start(Options options);

  // Cancels the exchanges in progress, and waits for their responses.
  virtual ~HttpListener() = default;

  virtual int port() const = 0;
};

}  // namespace assay

#endif  // SERVER_HTTP_LISTENER_H_
