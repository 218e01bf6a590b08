#ifndef SERVER_HTTP_HTTP_CALL_H_
#define SERVER_HTTP_HTTP_CALL_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "server/http/exchange.h"
#include "server/service/api.h"

namespace assay {

// The transport of a call that is one HTTP exchange. Each protocol says how messages and errors
// look. Once started, it deletes itself when the call finishes.
class HttpCall : public CallTransport {
 public:
  explicit HttpCall(ExchangePtr exchange) : exchange_(std::move(exchange)) {}
  virtual ~HttpCall() = default;

  // The body is read once the caller has been admitted, and then the method starts.
  void Start(Api& api, Api::Method method);

  const HttpRequest& request() const { return exchange_->request(); }
  std::string TakeBody() { return std::exchange(body_, {}); }
  // It is sent when the call finishes, whatever the status.
  void SetResponse(HttpResponse response) { response_ = std::move(response); }

  // The body was counted as it came.
  int64_t request_bytes() const override { return 0; }
  bool IsCancelled() const override { return exchange_->IsCancelled(); }
  void Finish(const absl::Status& status, std::unique_ptr<Gate::Admission> admission) final;

 protected:
  // By default, from X-Auth-Token or else Authorization.
  virtual std::optional<std::string> Authorization() const;
  virtual HttpResponse ResponseTo(const absl::Status& error) const = 0;

 private:
  const ExchangePtr exchange_;
  std::string body_;
  std::optional<HttpResponse> response_;
};

// As the Connect protocol maps them.
int HttpCodeOf(const absl::Status& status);

}  // namespace assay

#endif  // SERVER_HTTP_HTTP_CALL_H_
