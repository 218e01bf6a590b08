#ifndef SERVER_RPC_ADDRESS_H_
#define SERVER_RPC_ADDRESS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace assay {

// Where a server listens.
struct Address {
  // From HOST:PORT, with an IPv6 address in brackets.
  static absl::StatusOr<Address> Parse(std::string_view text);

  // Whether only this machine can reach it, whichever of the host's addresses is used.
  bool IsLoopback() const;

  // Without the brackets of an IPv6 address.
  std::string BareHost() const;

  std::string host;
  int port = 0;
};

}  // namespace assay

#endif  // SERVER_RPC_ADDRESS_H_
