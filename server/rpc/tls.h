#ifndef SERVER_RPC_TLS_H_
#define SERVER_RPC_TLS_H_

#include <string>

#include "absl/status/statusor.h"
#include "server/os/file.h"

namespace assay {

// What one end of a connection needs for TLS, as PEM.
struct Tls {
  struct Files {
    Path certificate;
    Path key;
    // Those who vouch for the other end.
    Path authorities;
  };

  // Checks the files too, because gRPC would not say what is wrong with them.
  static absl::StatusOr<Tls> Read(const Files& files);

  // For a client, either its own certificate or an authority turns TLS on.
  bool is_on() const { return !certificate.empty() || !authorities.empty(); }

  // All empty for no TLS.
  std::string certificate;
  std::string key;
  std::string authorities;
};

}  // namespace assay

#endif  // SERVER_RPC_TLS_H_
