#include "server/http/connect.h"

#include <algorithm>
#include <memory>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/util/type_resolver.h"
#include "google/protobuf/util/type_resolver_util.h"
#include "server/http/http_call.h"
#include "server/http/json.h"
#include "server/text/escape.h"
#include "server/wire/parse_request.h"

namespace assay {
namespace {

constexpr std::string_view kJsonType = "application/json";
constexpr std::string_view kProtoType = "application/proto";

// By way of the binary form, which is small whatever the JSON holds, and has ParseRequest's limits.
absl::StatusOr<std::string> JsonToBinary(std::string_view text,
                                         const google::protobuf::Descriptor& type) {
  static const std::unique_ptr<google::protobuf::util::TypeResolver> kResolver(
      google::protobuf::util::NewTypeResolverForDescriptorPool(
          "", google::protobuf::DescriptorPool::generated_pool()));
  std::string binary;
  if (text.empty()) return binary;
  const absl::Status parsed = google::protobuf::json::JsonToBinaryString(
      kResolver.get(), absl::StrCat("/", type.full_name()), text, &binary);
  if (!parsed.ok()) return absl::InvalidArgumentError(parsed.message());
  return binary;
}

HttpResponse ConnectError(const absl::Status& error, int code, HttpHeaders headers = {}) {
  HttpResponse response =
      JsonResponse({{"code", absl::AsciiStrToLower(absl::StatusCodeToString(error.code()))},
                    {"message", error.message()}},
                   code);
  response.content_type = kJsonType;
  response.headers = std::move(headers);
  return response;
}

class ConnectCall final : public HttpCall {
 public:
  using HttpCall::HttpCall;

  // Refuses what the protocol's headers or the method rule out, and notes the deadline.
  absl::Status Check(const google::protobuf::MethodDescriptor& method) {
    if (method.client_streaming() || method.server_streaming()) {
      return absl::UnimplementedError(absl::StrCat(method.name(), " is a stream; call it by gRPC"));
    }
    if (request().Header("connect-protocol-version").value_or("1") != "1") {
      return absl::InvalidArgumentError("Connect-Protocol-Version must be 1");
    }
    const std::optional<std::string_view> timeout = request().Header("connect-timeout-ms");
    if (!timeout) return absl::OkStatus();
    uint64_t milliseconds = 0;
    if (timeout->size() > 10 || !absl::SimpleAtoi(*timeout, &milliseconds)) {
      return absl::InvalidArgumentError("Connect-Timeout-Ms must be a number of up to 10 digits");
    }
    deadline_ = absl::Now() + absl::Milliseconds(milliseconds);
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Receive(Message& message) override {
    std::string body = TakeBody();
    if (is_json()) {
      ASSIGN_OR_RETURN(body, JsonToBinary(body, *message.GetDescriptor()));
    }
    RETURN_IF_ERROR(ParseRequest(body, message));
    return true;
  }

  void Send(const Message& reply) override {
    HttpResponse response = {.content_type = MediaTypeOf(request())};
    absl::Status written;
    if (is_json()) {
      written = google::protobuf::json::MessageToJsonString(reply, &response.body);
    } else {
      response.body = reply.SerializeAsString();
    }
    SetResponse(written.ok() ? std::move(response)
                             : ResponseTo(absl::InternalError(written.message())));
  }

  bool IsCancelled() const override { return HttpCall::IsCancelled() || absl::Now() > deadline_; }

 private:
  bool is_json() const { return MediaTypeOf(request()) == kJsonType; }

  HttpResponse ResponseTo(const absl::Status& error) const override {
    absl::Status shown = error;
    if (absl::IsCancelled(error)) {  // A client that is still there did not cancel.
      shown = absl::Now() > deadline_ ? absl::DeadlineExceededError("past the deadline")
                                      : absl::UnavailableError("the server is shutting down");
    }
    return ConnectError(shown, HttpCodeOf(shown));
  }

  absl::Time deadline_ = absl::InfiniteFuture();
};

}  // namespace

bool ServeConnect(Api& api, const ExchangePtr& exchange) {
  const HttpRequest& request = exchange->request();
  if (!request.path.starts_with("/assay.")) return false;
  const auto has_path = [&](const Api::Method& method) {
    return request.path.ends_with(method.name) &&
           request.path ==
               absl::StrCat("/", method.descriptor->service()->full_name(), "/", method.name);
  };
  const auto found = std::ranges::find_if(api.methods(), has_path);
  const std::string type = MediaTypeOf(request);
  const std::string types = absl::StrCat(kJsonType, ", ", kProtoType);
  if (found == api.methods().end()) {
    exchange->Respond(ConnectError(
        absl::UnimplementedError("there is no method " + Printable(request.path, 200)), 404));
  } else if (request.verb != "POST") {
    exchange->Respond(ConnectError(absl::InvalidArgumentError("a method is called with POST"), 405,
                                   {{"Allow", "POST"}}));
  } else if (type != kJsonType && type != kProtoType) {
    exchange->Respond(
        ConnectError(absl::InvalidArgumentError("the Content-Type must be one of " + types), 415,
                     {{"Accept-Post", types}}));
  } else {
    auto* const call = new ConnectCall(exchange);
    Api::Method method = *found;
    if (absl::Status checked = call->Check(*method.descriptor); !checked.ok()) {
      method.start = [checked = std::move(checked)](const CallPtr&) { return checked; };
    }
    call->Start(api, std::move(method));
  }
  return true;
}

}  // namespace assay
