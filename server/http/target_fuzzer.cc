#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "server/http/target.h"

namespace {

std::string Encoded(const std::string& text) {
  std::string encoded;
  for (const unsigned char byte : text) absl::StrAppendFormat(&encoded, "%%%02x", byte);
  return encoded;
}

}  // namespace

// A path is in its plain form, and a query survives being encoded again.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  assay::HttpRequest request;
  if (!assay::ReadTarget({reinterpret_cast<const char*>(data), size}, request).ok()) return 0;
  if (!request.path.starts_with('/') || absl::StrContains(request.path, "//")) std::abort();
  std::string again;
  for (const auto& [name, value] : request.query)
    again += Encoded(name) + "=" + Encoded(value) + "&";
  if (assay::ParseForm(again).value() != request.query) std::abort();
  return 0;
}
