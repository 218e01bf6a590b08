#ifndef SERVER_HTTP_HTTP_SERVER_H_
#define SERVER_HTTP_HTTP_SERVER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/rpc/tls.h"

namespace assay {

class Backend;
class Log;

// Serves a backend over HTTP: Judge0's routes, SandboxFusion's, and the API's own methods.
class HttpServer {
 public:
  struct Options {
    // HOST:PORT, where port 0 picks a free one.
    std::string listen;
    Tls tls;
    // Whether callers need a token or a certificate.
    bool authenticates = false;
    // As in a BrowserPolicy.
    std::vector<std::string> origins;
    std::vector<std::string> hosts;
    // As for CallbackHosts and the CallbackSender.
    std::vector<std::string> callback_hosts;
    Path callback_authorities = "/etc/ssl/certs/ca-certificates.crt";
    // Optional.
    Path judge0_config;
    // These two are only shown.
    std::string assay_version;
    int64_t max_queue_size = 0;
  };

  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(Backend& backend, Log& log,
                                                           const Options& options);

  // Cancels the calls in progress.
  virtual ~HttpServer() = default;

  // With the port that was bound.
  virtual std::string url() const = 0;
};

}  // namespace assay

#endif  // SERVER_HTTP_HTTP_SERVER_H_
