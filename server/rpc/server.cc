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
#include "server/rpc/call.h"
#include "server/rpc/handlers.h"
#include "server/service/backend.h"
#include "server/service/limits.h"

namespace assay {
namespace {

// Calls other than grading take a thread each. Beyond this many, gRPC refuses them.
constexpr int kMaxThreads = 512;
constexpr int64_t kMaxTransportBytes = 2048 * kMiB;

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const Tls& tls) {
  if (tls.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      tls.authorities.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                              : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = tls.authorities;
  options.pem_key_cert_pairs = {{.private_key = tls.key, .cert_chain = tls.certificate}};
  return grpc::SslServerCredentials(options);
}

}  // namespace

Server::Server(std::unique_ptr<Gate> gate) : gate_(std::move(gate)) {}

Server::~Server() {
  if (server_ != nullptr) server_->Shutdown(std::chrono::system_clock::now());
}

absl::Status Server::Check(const Options& options) {
  if (options.listen.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Address address, Address::Parse(options.listen));
  const bool is_mutual = !options.tls.authorities.empty();
  if (is_mutual && options.tls.certificate.empty()) {
    return absl::InvalidArgumentError(
        "to check callers with --tls-ca, a server needs --tls-cert and --tls-key");
  }
  if (is_mutual || !options.tokens.empty() || options.allow_unauthenticated ||
      address.IsLoopback()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("anybody who reaches ", options.listen,
                   " could read the answers and run code; give --tokens FILE or --tls-ca FILE, or "
                   "else --allow-unauthenticated"));
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(Backend& backend, Log& log,
                                                      const Options& options) {
  RETURN_IF_ERROR(Check(options));
  std::unique_ptr<Tokens> tokens;
  if (!options.tokens.empty()) {
    ASSIGN_OR_RETURN(tokens, Tokens::Open(options.tokens, log));
  }
  auto server = absl::WrapUnique(
      new Server(std::make_unique<Gate>(log, backend.metrics(), std::move(tokens))));
  server->services_.push_back(MakeProblemHandlers(backend, *server->gate_));
  server->services_.push_back(MakeGraderHandlers(backend, *server->gate_));
  server->services_.push_back(MakeJudgeHandlers(backend, *server->gate_));

  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  for (const auto& service : server->services_) builder.RegisterService(service.get());
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.SetResourceQuota(
      grpc::ResourceQuota().SetMaxThreads(kMaxThreads).Resize(kMaxTransportBytes));
  // Otherwise a second server would silently take half of the first one's connections.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);

  Address address;
  if (!options.listen.empty()) {
    ASSIGN_OR_RETURN(address, Address::Parse(options.listen));
    builder.AddListeningPort(options.listen, CredentialsOf(options.tls), &address.port);
    const bool is_open = options.tokens.empty() && options.tls.authorities.empty();
    if ((is_open || options.tls.certificate.empty()) && !address.IsLoopback()) {
      log.Write(Log::Level::kWarning, is_open ? "unauthenticated" : "unencrypted",
                {{.key = "address", .value = options.listen}});
    }
  }
  server->server_ = builder.BuildAndStart();
  if (server->server_ == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", options.listen,
                     ": the port is in use, or the host is not this machine"));
  }
  server->address_ = absl::StrCat(address.host, ":", address.port);
  for (const char* name :
       {"assay.v1.ProblemService", "assay.v1.GraderService", "assay.v1.JudgeService"}) {
    server->server_->GetHealthCheckService()->SetServingStatus(name, true);
  }
  return server;
}

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  return server_->InProcessChannel(arguments);
}

bool Server::Drain(absl::Duration patience) {
  server_->GetHealthCheckService()->Shutdown();
  const bool finished = gate_->Close(patience);
  // The last replies get a moment to leave. Health watchers would stay for ever.
  server_->Shutdown(absl::ToChronoTime(absl::Now() + absl::Seconds(finished ? 2 : 0)));
  return finished;
}

}  // namespace assay
