#include "server/rpc/server.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "server/os/file.h"
#include "server/rpc/address.h"
#include "server/rpc/services.h"
#include "server/service/backend.h"
#include "server/service/limits.h"

namespace assay {
namespace {

// Only reflection takes a thread of gRPC's for each call. Beyond this many, it is refused.
constexpr int kMaxThreads = 32;
constexpr int64_t kMaxTransportBytes = 2048 * kMiB;

std::shared_ptr<grpc::ServerCredentials> ServerCredentialsOf(const Tls& tls) {
  if (tls.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      tls.authorities.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                              : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = tls.authorities;
  options.pem_key_cert_pairs = {{.private_key = tls.key, .cert_chain = tls.certificate}};
  return grpc::SslServerCredentials(options);
}

}  // namespace

Server::Server(Backend& backend) : backend_(backend) {}

Server::~Server() {
  if (server_ != nullptr) server_->Shutdown(std::chrono::system_clock::now());
}

absl::Status Server::Check(const Options& options) {
  if (options.listen.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Address address, Address::Parse(options.listen));
  if (!options.tls.authorities.empty() && options.tls.certificate.empty()) {
    return absl::InvalidArgumentError(
        "to check callers with --tls-ca, a server needs --tls-cert and --tls-key");
  }
  if (options.authenticates() || options.allow_unauthenticated || address.IsLoopback()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("anybody who reaches ", options.listen,
                   " could read the answers and run code; give --tokens FILE or --tls-ca FILE, or "
                   "else --allow-unauthenticated"));
}

void Server::WarnIfExposed(const Options& options, Log& log) {
  const bool is_open = !options.authenticates();
  const bool is_guarded = !is_open && !options.tls.certificate.empty();
  if (is_guarded || Address::Parse(options.listen)->IsLoopback()) return;
  log.Write(Log::Level::kWarning, is_open ? "unauthenticated" : "unencrypted",
            {{.key = "address", .value = options.listen}});
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(Backend& backend, Log& log,
                                                      const Options& options) {
  RETURN_IF_ERROR(Check(options));
  auto server = absl::WrapUnique(new Server(backend));
  server->services_ = MakeServices(backend.api());
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  for (const auto& service : server->services_) builder.RegisterService(service.get());
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.SetResourceQuota(
      grpc::ResourceQuota().SetMaxThreads(kMaxThreads).Resize(kMaxTransportBytes));
  // Otherwise a second server would silently take half of the first one's connections.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);

  // By default, a client that pings more than once in five minutes is cut off.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 500);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  Address address;
  if (!options.listen.empty()) {
    ASSIGN_OR_RETURN(address, Address::Parse(options.listen));
    builder.AddListeningPort(options.listen, ServerCredentialsOf(options.tls), &address.port);
    WarnIfExposed(options, log);
  }
  server->server_ = builder.BuildAndStart();
  if (server->server_ == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", options.listen,
                     ": the port is in use, or the host is not this machine"));
  }
  server->address_ = absl::StrCat(address.host, ":", address.port);
  server->ReportHealth(true);
  server->health_reporter_.emplace(absl::Milliseconds(250),
                                   [self = server.get(), was = true]() mutable {
                                     const bool is = self->backend_.is_healthy();
                                     if (std::exchange(was, is) != is) self->ReportHealth(is);
                                   });
  return server;
}

void Server::ReportHealth(bool is_serving) {
  grpc::HealthCheckServiceInterface& health = *server_->GetHealthCheckService();
  health.SetServingStatus("", is_serving);
  for (const Api::Method& method : backend_.api().methods()) {
    health.SetServingStatus(std::string(method.descriptor->service()->full_name()), is_serving);
  }
}

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  return server_->InProcessChannel(arguments);
}

bool Server::Drain(absl::Duration patience) {
  server_->GetHealthCheckService()->Shutdown();
  const bool finished = backend_.gate().Close(patience);
  // The last replies get a moment to leave. Health watchers would stay for ever.
  server_->Shutdown(absl::ToChronoTime(absl::Now() + absl::Seconds(finished ? 2 : 0)));
  return finished;
}

}  // namespace assay
