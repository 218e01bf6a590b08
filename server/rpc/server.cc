#include "server/rpc/server.h"

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "absl/memory/memory.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "server/os/file.h"
#include "server/rpc/call.h"
#include "server/rpc/handlers.h"
#include "server/service/backend.h"
#include "server/service/limits.h"
#include "server/text/escape.h"

namespace assay {
namespace {

// Calls other than grading take a thread each. Beyond this many, gRPC refuses them.
constexpr int kMaxThreads = 512;
constexpr int64_t kMaxTransportBytes = 2048 * kMiB;

absl::StatusOr<std::string_view> HostOf(std::string_view address) {
  const size_t colon = address.rfind(':');
  uint32_t port = 0;
  if (colon == 0 || colon == std::string_view::npos ||
      !absl::SimpleAtoi(address.substr(colon + 1), &port) || port > UINT16_MAX) {
    return absl::InvalidArgumentError(Quote(address) +
                                      " is not HOST:PORT, such as 127.0.0.1:50051");
  }
  return address.substr(0, colon);
}

}  // namespace

Server::Server(Log& log) : gate_(std::make_unique<Gate>(log)) {}

Server::~Server() {
  if (server_ != nullptr) server_->Shutdown(std::chrono::system_clock::now());
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(Backend& backend, Log& log,
                                                      std::string_view listen) {
  auto server = absl::WrapUnique(new Server(log));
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

  std::string_view host;
  int port = 0;
  if (!listen.empty()) {
    ASSIGN_OR_RETURN(host, HostOf(listen));
    builder.AddListeningPort(std::string(listen), grpc::InsecureServerCredentials(), &port);
  }
  server->server_ = builder.BuildAndStart();
  if (server->server_ == nullptr) {
    return absl::UnavailableError(absl::StrCat(
        "cannot listen on ", listen, ": the port is in use, or the host is not this machine"));
  }
  server->address_ = absl::StrCat(host, ":", port);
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
