#ifndef SERVER_RPC_SERVER_H_
#define SERVER_RPC_SERVER_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/os/periodic.h"
#include "server/rpc/tls.h"
#include "server/status/status.h"

// Declared here so that the command line compiles without gRPC.
namespace grpc {
class Channel;
class Server;
class Service;
}  // namespace grpc

namespace assay {

class Backend;
class Log;

// Serves a backend over gRPC, with health checking and reflection.
class Server {
 public:
  struct Options {
    // HOST:PORT, where port 0 picks a free one. Empty means in this process only.
    std::string listen;
    // With authorities, every caller needs a certificate from one of them.
    Tls tls;
    // Whether the backend asks for tokens.
    bool has_tokens = false;
    bool allow_unauthenticated = false;

    bool authenticates() const { return has_tokens || !tls.authorities.empty(); }
  };

  // Refuses options that make no sense, or that would leave the server open by mistake.
  static absl::Status Check(const Options& options);

  // Logs it if the address lies beyond loopback, and is open or has no TLS.
  static void WarnIfExposed(const Options& options, Log& log);

  static absl::StatusOr<std::unique_ptr<Server>> Start(Backend& backend, Log& log,
                                                       const Options& options);
  ~Server();

  // HOST:PORT, with the port that was bound.
  const std::string& address() const { return address_; }

  std::shared_ptr<grpc::Channel> InProcessChannel();

  // Reports not serving, refuses new calls, and gives those in progress `patience` to finish before
  // it cancels them. Returns whether they finished.
  bool Drain(absl::Duration patience);

 private:
  explicit Server(Backend& backend);

  void ReportHealth(bool is_serving);

  Backend& backend_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
  std::optional<Periodic> health_reporter_;
};

}  // namespace assay

#endif  // SERVER_RPC_SERVER_H_
