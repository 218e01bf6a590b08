// The input is three bytes of settings, an answer, "|", and an output.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/log/check.h"
#include "absl/strings/str_split.h"
#include "server/compare/compare.h"
#include "server/compare/oracle.h"
#include "simdutf.h"

namespace assay {
namespace {

std::string Reason(std::string_view answer, std::string_view output, size_t chunk,
                   const Rules& rules) {
  MemorySource answer_source(answer, chunk);
  MemorySource output_source(output, chunk);
  return Compare(answer_source, output_source, rules).value().value_or(Mismatch()).reason;
}

void Fuzz(uint8_t mode, size_t answer_chunk, size_t output_chunk, std::string_view text) {
  Rules rules = {.gaps = static_cast<Gaps>(mode % 3), .ignore_case = (mode & 4) != 0};
  if ((mode & 8) != 0) {
    rules.tolerance = {.absolute = (mode & 16) != 0 ? 0.1 : 0,
                       .relative = (mode & 32) != 0 ? 1e-3 : 0};
  }
  const std::pair<std::string, std::string> files = absl::StrSplit(text, absl::MaxSplits('|', 1));
  // A shared start and end take short inputs into the vector code.
  const std::string padding = (mode & 64) != 0 ? std::string(70, 'x') + " 1.5\n" : "";
  const std::string answer = padding + files.first + padding + padding;
  const std::string output = padding + files.second + padding + padding;
  CHECK_EQ(CheckAgainstOracle(answer, answer_chunk, output, output_chunk, rules).disagreement, "");

  const std::string reason = Reason(answer, output, Source::kChunkSize, rules);
  CHECK_EQ(reason, Reason(answer, output, output_chunk, rules));
  CHECK(simdutf::validate_utf8(reason.data(), reason.size()));
  CHECK_LT(reason.size(), 600U);
}

}  // namespace
}  // namespace assay

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 3) return -1;
  assay::Fuzz(data[0], 1 + (size_t{data[1]} * data[1]), 1 + (size_t{data[2]} * data[2]),
              {reinterpret_cast<const char*>(data) + 3, size - 3});
  return 0;
}
