#ifndef SERVER_RPC_SERVICES_H_
#define SERVER_RPC_SERVICES_H_

#include <memory>
#include <vector>

#include "grpcpp/impl/service_type.h"
#include "server/service/api.h"

namespace assay {

// One gRPC service for each service of the API. They take requests as bytes, so that nothing is
// parsed before its caller is known and its size is checked, and no call holds one of gRPC's
// threads.
std::vector<std::unique_ptr<grpc::Service>> MakeServices(Api& api);

}  // namespace assay

#endif  // SERVER_RPC_SERVICES_H_
