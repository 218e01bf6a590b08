// Learns a shape from any texts, draws from it, and shrinks the first.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "server/inputs/draw_input.h"
#include "server/inputs/learn_shape.h"
#include "server/inputs/shrink_text.h"
#include "server/inputs/traits.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::vector<std::string> examples = absl::StrSplit(
      std::string_view(reinterpret_cast<const char*>(data), size), absl::MaxSplits('|', 3));
  int calls = 0;
  const auto validate = [&](const std::string& text) -> absl::StatusOr<std::optional<std::string>> {
    if (++calls > 200) return absl::DeadlineExceededError("");
    if (text.size() > size + 4) return "longer than 10^3";
    return std::nullopt;
  };
  if (const std::optional<assay::Shape> shape = assay::LearnShape(examples, validate)) {
    for (const std::string& example : examples) assay::TraitsOf(*shape, example);
    const std::optional<std::string> input = assay::DrawInput(*shape, {.seed = size, .cases = 2});
    if (input && input->size() > assay::kMaxDrawnBytes + size) std::abort();
  }
  calls = 0;
  assay::ShrinkText(examples.front(),
                    [&](const std::string& text) -> absl::StatusOr<assay::Outcome> {
                      if (text.size() > size) std::abort();
                      if (++calls > 50) return absl::DeadlineExceededError("");
                      return calls % 7 == 0 ? assay::Outcome::kFails : assay::Outcome::kPasses;
                    })
      .IgnoreError();
  return 0;
}
