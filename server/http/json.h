#ifndef SERVER_HTTP_JSON_H_
#define SERVER_HTTP_JSON_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "boost/json/value.hpp"
#include "server/http/exchange.h"

namespace assay {

namespace json = boost::json;

// INVALID_ARGUMENT unless it is an object, at most 32 deep, whose values take little more memory
// than their text.
absl::StatusOr<json::object> ParseJsonObject(std::string_view text);

// Null if it is missing.
const json::value& FieldOf(const json::object& object, std::string_view name);

// A finite number, or a string that has one.
std::optional<double> NumberIn(const json::value& value);
// The same without its fraction, held within a billion of zero. Anything else is 0, as in Rails.
int WholeNumberIn(const json::value& value);

HttpResponse JsonResponse(const json::value& body, int code = 200);
HttpResponse TextResponse(std::string text);

// The type of the request's body, in lower case and without parameters.
std::string MediaTypeOf(const HttpRequest& request);

}  // namespace assay

#endif  // SERVER_HTTP_JSON_H_
