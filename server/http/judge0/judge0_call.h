#ifndef SERVER_HTTP_JUDGE0_JUDGE0_CALL_H_
#define SERVER_HTTP_JUDGE0_JUDGE0_CALL_H_

#include <optional>
#include <string>
#include <string_view>

#include "server/http/http_call.h"
#include "server/http/json.h"

namespace assay {

// A request to one of Judge0's routes. It takes and gives no message of ours.
class Judge0Call final : public HttpCall {
 public:
  // Judge0 asks for a second token on some routes, in X-Auth-User. With `gate`, this is one of
  // them.
  Judge0Call(ExchangePtr exchange, const Gate* gate);

  // Reads the parameters. Those of the URL go before those of the body.
  absl::Status ReadParameters();
  const json::object& parameters() const { return *parameters_; }
  // Empty unless it is a string.
  std::string_view Parameter(std::string_view name) const;
  // For a call that waits.
  void ForgetParameters() { parameters_.reset(); }

  // The last part of the path, such as a token.
  std::string_view last_part() const;

  // Finishes `call`, whose transport this is. A response with an error's code is logged as that.
  void Reply(Call& call, absl::StatusOr<HttpResponse> response);

  absl::StatusOr<bool> Receive(Message& /*request*/) override { return false; }
  void Send(const Message& /*reply*/) override {}

 private:
  std::optional<std::string> Authorization() const override;
  HttpResponse ResponseTo(const absl::Status& error) const override;
  // From the header or the URL's parameter of that name.
  std::optional<std::string> BearerOf(const std::string& name) const;

  // Set if the second token is the one that counts.
  std::optional<std::string> second_token_;
  std::optional<json::object> parameters_;
};

// Such as {"error": "queue is full"}.
HttpResponse Judge0Error(int code, std::string_view message);

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_JUDGE0_CALL_H_
