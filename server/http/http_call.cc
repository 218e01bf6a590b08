#include "server/http/http_call.h"

#include <array>

#include "absl/strings/str_cat.h"

namespace assay {
namespace {

// Larger bodies are parsed on another thread than the listener's.
constexpr size_t kSmallBodyBytes = 32 << 10;

}  // namespace

void HttpCall::Start(Api& api, Api::Method method) {
  const auto start_or_finish = [start = std::move(method.start)](const CallPtr& call) {
    if (const absl::Status started = start(call); !started.ok()) call->Finish(started);
  };
  method.start = [&](const CallPtr& call) {
    const std::string_view encoding = request().Header("content-encoding").value_or("identity");
    if (encoding != "identity") {
      return absl::UnimplementedError("the only Content-Encoding is identity");
    }
    const auto done = [this, &api, call, start_or_finish](absl::StatusOr<std::string> body) {
      if (!body.ok()) return call->Finish(body.status());
      body_ = *std::move(body);
      if (body_.size() <= kSmallBodyBytes) return start_or_finish(call);
      api.ThreadsFor(CallKind::kComputing)->Post(std::bind_front(start_or_finish, call));
    };
    exchange_->ReadBody({.hold = std::bind_front(&Call::Hold, call), .done = done});
    return absl::OkStatus();
  };
  const std::optional<std::string> authorization = Authorization();
  api.Start(method, {.authorization = authorization, .certified_name = request().certified_name},
            *this);
}

std::optional<std::string> HttpCall::Authorization() const {
  if (const auto token = request().Header("x-auth-token")) return absl::StrCat("Bearer ", *token);
  return std::optional<std::string>(request().Header("authorization"));
}

void HttpCall::Finish(const absl::Status& status, std::unique_ptr<Gate::Admission> admission) {
  const std::unique_ptr<HttpCall> self(this);
  if (!response_) response_ = ResponseTo(status);
  // A client that reads slowly keeps a large response in memory. Only a GET can be asked again.
  if (std::ssize(response_->body) > kMiB) {
    const absl::Status held = admission->Hold(std::ssize(response_->body));
    if (!held.ok() && request().verb == "GET") response_ = ResponseTo(held);
  }
  exchange_->RespondAndHold(*std::move(response_), std::move(admission));
}

int HttpCodeOf(const absl::Status& status) {
  // In the order of absl::StatusCode.
  constexpr std::array kCodes = {200, 499, 500, 400, 504, 404, 409, 403, 429,
                                 400, 409, 400, 501, 500, 503, 500, 401};
  return kCodes.at(static_cast<size_t>(status.code()));
}

}  // namespace assay
