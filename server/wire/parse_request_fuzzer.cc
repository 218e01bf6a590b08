// Holds ParseRequest to Protocol Buffers' own parser, on a message that nests and repeats.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/log/check.h"
#include "absl/log/globals.h"
#include "google/protobuf/struct.pb.h"
#include "server/wire/parse_request.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);  // The parser logs bad UTF-8.
  google::protobuf::ListValue plain;
  google::protobuf::ListValue counted;
  const bool is_valid = plain.ParseFromString(bytes);
  const bool is_taken = assay::ParseRequest(bytes, counted).ok();
  CHECK(is_valid || !is_taken);
  if (!is_valid) return 0;
  plain.DiscardUnknownFields();
  if (is_taken) CHECK_EQ(counted.ByteSizeLong(), plain.ByteSizeLong());
  CHECK_OK(assay::ParseRequest(plain.SerializeAsString(), counted));
  return 0;
}
