#include "server/http/http_server.h"

#include <functional>
#include <utility>

#include "absl/strings/str_join.h"
#include "server/http/browser_policy.h"
#include "server/http/connect.h"
#include "server/http/judge0/judge0.h"
#include "server/http/listener.h"
#include "server/http/sandbox_fusion.h"
#include "server/os/host.h"
#include "server/service/backend.h"
#include "server/service/limits.h"

namespace assay {
namespace {

absl::StatusOr<Judge0::Options> Judge0OptionsOf(const HttpServer::Options& options) {
  Judge0::Options judge0 = {.callback_authorities = options.callback_authorities,
                            .assay_version = options.assay_version,
                            .max_queue_size = options.max_queue_size};
  ASSIGN_OR_RETURN(judge0.callback_hosts,
                   InContext("--callback-host", CallbackHosts::Parse(options.callback_hosts)));
  if (options.judge0_config.empty()) return judge0;
  const absl::StatusOr<std::string> text = ReadFile(options.judge0_config, kMiB);
  if (!text.ok()) return absl::InvalidArgumentError(text.status().message());
  ASSIGN_OR_RETURN(judge0.config, InContext(options.judge0_config.native(),
                                            Judge0Config::Parse(*text, options.authenticates)));
  return judge0;
}

class Router final : public HttpServer {
 public:
  Router(Backend& backend, Log& log, BrowserPolicy browsers, Judge0::Options judge0)
      : backend_(backend),
        log_(log),
        browsers_(std::move(browsers)),
        judge0_(backend.api(), std::move(judge0)) {}

  absl::Status Listen(const Address& address, const Tls& tls) {
    ASSIGN_OR_RETURN(listener_,
                     HttpListener::Start({.address = address,
                                          .tls = tls,
                                          .max_body_bytes = kMaxMessageBytes,
                                          .handle = std::bind_front(&Router::Handle, this),
                                          .refuse = std::bind_front(&Router::Refuse, this)}));
    url_ = absl::StrCat(tls.certificate.empty() ? "http://" : "https://", address.host, ":",
                        listener_->port());
    return absl::OkStatus();
  }

  std::string url() const override { return url_; }

 private:
  void Handle(const ExchangePtr& exchange) {
    const HttpRequest& request = exchange->request();
    if (const absl::Status allowed = browsers_.Check(request); !allowed.ok()) {
      return exchange->Respond(Refuse(403, allowed.message()));
    }
    exchange->AddResponseHeaders(CorsHeadersFor(request));
    if (request.verb == "OPTIONS") return exchange->Respond({.code = 204});
    if (request.verb == "GET" && (request.path == "/" || request.path == "/v1/ping")) {
      return exchange->Respond(Health(request));
    }
    if (judge0_.Serve(exchange) || ServeSandboxFusion(backend_.api(), exchange) ||
        ServeConnect(backend_.api(), exchange)) {
      return;
    }
    exchange->Respond(Refuse(404, "Not Found"));
  }

  // Judge0 and SandboxFusion each have a route that needs no token.
  HttpResponse Health(const HttpRequest& request) const {
    if (backend_.gate().IsClosed()) return Judge0Error(503, "the server is shutting down");
    if (!backend_.is_healthy()) return Judge0Error(503, "the database is out of reach");
    return request.path == "/" ? HttpResponse() : JsonResponse("pong");
  }

  // For a request that never became a call. Its URL may hold a token, and so stays out of the log.
  HttpResponse Refuse(int code, std::string_view cause) const {
    log_.Write(code == 404 ? Log::Level::kInfo : Log::Level::kWarning, "http_refused",
               {{.key = "code", .value = code}, {.key = "error", .value = cause}});
    backend_.metrics().CountCall(
        "HttpRefusal",
        code == 403 ? absl::StatusCode::kPermissionDenied : absl::StatusCode::kInvalidArgument,
        absl::ZeroDuration());
    return JsonResponse({{"status", code}, {"error", cause}}, code);
  }

  Backend& backend_;
  Log& log_;
  const BrowserPolicy browsers_;
  const Judge0 judge0_;
  std::string url_;
  // Last, since its calls use the rest until it is gone.
  std::unique_ptr<HttpListener> listener_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(Backend& backend, Log& log,
                                                              const Options& options) {
  ASSIGN_OR_RETURN(const Address address, Address::Parse(options.listen));
  BrowserPolicy browsers = {
      .origins = options.origins, .checks_host = !options.authenticates, .hosts = options.hosts};
  browsers.hosts.insert(browsers.hosts.end(), {address.host, HostName()});
  RETURN_IF_ERROR(browsers.Validate());
  ASSIGN_OR_RETURN(Judge0::Options judge0, Judge0OptionsOf(options));
  if (!judge0.config.passed_over().empty()) {
    log.Write(Log::Level::kWarning, "judge0_settings_ignored",
              {{.key = "names", .value = absl::StrJoin(judge0.config.passed_over(), " ")}});
  }
  auto router = std::make_unique<Router>(backend, log, std::move(browsers), std::move(judge0));
  RETURN_IF_ERROR(router->Listen(address, options.tls));
  return router;
}

}  // namespace assay
