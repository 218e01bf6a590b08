#ifndef SERVER_RPC_HANDLERS_H_
#define SERVER_RPC_HANDLERS_H_

#include <memory>

#include "grpcpp/impl/service_type.h"
#include "server/rpc/call.h"
#include "server/service/backend.h"

namespace assay {

std::unique_ptr<grpc::Service> MakeProblemHandlers(Backend& backend, Gate& gate);
std::unique_ptr<grpc::Service> MakeGraderHandlers(Backend& backend, Gate& gate);
std::unique_ptr<grpc::Service> MakeJudgeHandlers(Backend& backend, Gate& gate);

}  // namespace assay

#endif  // SERVER_RPC_HANDLERS_H_
