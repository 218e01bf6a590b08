#ifndef SERVER_WIRE_PARSE_REQUEST_H_
#define SERVER_WIRE_PARSE_REQUEST_H_

#include <string_view>

#include "google/protobuf/message.h"
#include "server/status/status.h"

namespace assay {

inline constexpr int kMaxRepeatedItems = 10'000;
inline constexpr int kMaxRequestFields = 200'000;

// Parses a message from a caller, and drops the fields that this release does not know. Two bytes
// can make an object of a hundred, so the fields are counted first: too many in all, or in one
// repeated field, are INVALID_ARGUMENT.
absl::Status ParseRequest(std::string_view bytes, google::protobuf::Message& request);

}  // namespace assay

#endif  // SERVER_WIRE_PARSE_REQUEST_H_
