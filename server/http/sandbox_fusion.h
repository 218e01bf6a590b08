// SandboxFusion's POST /run_code, which is RunProgram in other words.

#ifndef SERVER_HTTP_SANDBOX_FUSION_H_
#define SERVER_HTTP_SANDBOX_FUSION_H_

#include "server/http/exchange.h"
#include "server/service/api.h"

namespace assay {

// Returns false, and does nothing, if the request is for another route.
bool ServeSandboxFusion(Api& api, const ExchangePtr& exchange);

}  // namespace assay

#endif  // SERVER_HTTP_SANDBOX_FUSION_H_
