// The API's unary methods by the Connect protocol: POST /PACKAGE.SERVICE/METHOD, as JSON or binary.

#ifndef SERVER_HTTP_CONNECT_H_
#define SERVER_HTTP_CONNECT_H_

#include "server/http/exchange.h"
#include "server/service/api.h"

namespace assay {

// Returns false, and does nothing, if the path is not in one of our packages.
bool ServeConnect(Api& api, const ExchangePtr& exchange);

}  // namespace assay

#endif  // SERVER_HTTP_CONNECT_H_
