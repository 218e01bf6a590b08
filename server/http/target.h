#ifndef SERVER_HTTP_TARGET_H_
#define SERVER_HTTP_TARGET_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/http/exchange.h"

namespace assay {

// Fills in the path and the query from the target of a request's first line.
absl::Status ReadTarget(std::string_view target, HttpRequest& request);

// Decodes a query, or the body of an HTML form. Of a repeated name, the last counts.
absl::StatusOr<std::map<std::string, std::string>> ParseForm(std::string_view text);

}  // namespace assay

#endif  // SERVER_HTTP_TARGET_H_
