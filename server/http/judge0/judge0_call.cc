#include "server/http/judge0/judge0_call.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "server/http/target.h"

namespace assay {

Judge0Call::Judge0Call(ExchangePtr exchange, const Gate* gate) : HttpCall(std::move(exchange)) {
  if (gate == nullptr) return;
  const std::optional<std::string> first = Authorization();
  if (gate->Identify({.authorization = first}).ok()) second_token_ = BearerOf("X-Auth-User");
}

std::optional<std::string> Judge0Call::BearerOf(const std::string& name) const {
  std::optional<std::string_view> token = request().Header(absl::AsciiStrToLower(name));
  if (!token && request().query.contains(name)) token = request().query.at(name);
  if (token.value_or("").empty()) return std::nullopt;
  return absl::StrCat("Bearer ", *token);
}

std::optional<std::string> Judge0Call::Authorization() const {
  if (second_token_) return second_token_;
  const std::optional<std::string> token = BearerOf("X-Auth-Token");
  return token ? token : HttpCall::Authorization();
}

absl::Status Judge0Call::ReadParameters() {
  const std::string body = TakeBody();
  const std::string type = MediaTypeOf(request());
  std::map<std::string, std::string> fields = request().query;
  if (type.starts_with("multipart/")) {
    return absl::InvalidArgumentError("send the fields as JSON or URL-encoded, not as multipart");
  }
  // curl calls any body a form, and browsers call it plain text.
  const bool is_form = type == "application/x-www-form-urlencoded" && !body.starts_with('{');
  if (is_form) {
    ASSIGN_OR_RETURN(auto form, InContext("the body", ParseForm(body)));
    fields.merge(form);
  }
  if (is_form || body.empty()) {
    parameters_.emplace();
  } else {
    ASSIGN_OR_RETURN(json::object object, ParseJsonObject(body));
    parameters_.emplace(std::move(object));
  }
  for (const auto& [name, value] : fields) (*parameters_)[name] = value;
  return absl::OkStatus();
}

std::string_view Judge0Call::Parameter(std::string_view name) const {
  const json::value& value = FieldOf(*parameters_, name);
  return value.is_string() ? std::string_view(value.get_string()) : "";
}

std::string_view Judge0Call::last_part() const {
  return std::string_view(request().path).substr(request().path.rfind('/') + 1);
}

void Judge0Call::Reply(Call& call, absl::StatusOr<HttpResponse> response) {
  if (!response.ok()) return call.Finish(response.status());
  absl::Status status;
  if (response->code >= 400) status = absl::InvalidArgumentError(response->body);
  SetResponse(*std::move(response));
  call.Finish(status);
}

HttpResponse Judge0Call::ResponseTo(const absl::Status& error) const {
  if (absl::IsNotFound(error)) return JsonResponse({{"status", 404}, {"error", "Not Found"}}, 404);
  if (absl::IsUnauthenticated(error) && second_token_) return Judge0Error(403, error.message());
  if (absl::IsUnauthenticated(error) && !Authorization()) {
    return Judge0Error(401, "this server needs a token in the header X-Auth-Token");
  }
  if (error.message().starts_with("the queue is")) return Judge0Error(503, "queue is full");
  const bool is_passing = absl::IsResourceExhausted(error) || absl::IsCancelled(error);
  return Judge0Error(is_passing ? 503 : HttpCodeOf(error), error.message());
}

HttpResponse Judge0Error(int code, std::string_view message) {
  return JsonResponse({{"error", message}}, code);
}

}  // namespace assay
