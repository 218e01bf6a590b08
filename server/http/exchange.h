// HTTP as the routes see it, without the headers of the library, which are slow to compile.

#ifndef SERVER_HTTP_EXCHANGE_H_
#define SERVER_HTTP_EXCHANGE_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace assay {

// All of a request but its body.
struct HttpRequest {
  // By a name in lower case.
  std::optional<std::string_view> Header(std::string_view name) const {
    const auto found = headers.find(name);
    if (found == headers.end()) return std::nullopt;
    return found->second;
  }

  // HEAD is given as GET.
  std::string verb;
  // Decoded. The path has no empty parts.
  std::string path;
  std::map<std::string, std::string> query;
  // The values of a repeated header are joined by commas.
  std::map<std::string, std::string, std::less<>> headers;
  // From a client certificate that has been checked.
  std::string certified_name;
};

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

struct HttpResponse {
  int code = 200;
  // Empty without a body.
  std::string content_type;
  std::string body;
  HttpHeaders headers;
};

// One request and its response. It holds no thread while it waits.
class Exchange {
 public:
  struct BodyReader {
    // Is asked for more memory before it is used.
    std::function<absl::Status(int64_t bytes)> hold;
    std::function<void(absl::StatusOr<std::string>)> done;
  };

  virtual ~Exchange() = default;

  virtual const HttpRequest& request() const = 0;

  // These two are only for the handler, before it returns. Without the second, the body is never
  // read, and so a refusal costs no memory. The reader runs on the listener's thread.
  virtual void AddResponseHeaders(HttpHeaders headers) = 0;
  virtual void ReadBody(BodyReader reader) = 0;

  // These are for any thread.

  // Whether the client has gone, or the listener is stopping.
  virtual bool IsCancelled() const = 0;
  // One of these two is to be called, once. `held` is kept until the response has been sent.
  virtual void RespondAndHold(HttpResponse response, std::shared_ptr<void> held) = 0;
  void Respond(HttpResponse response) { RespondAndHold(std::move(response), nullptr); }
};

using ExchangePtr = std::shared_ptr<Exchange>;

}  // namespace assay

#endif  // SERVER_HTTP_EXCHANGE_H_
