// The input is a line of bytes that choose the reads, then the text to read.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/log/check.h"
#include "solvers/sdk/reader.h"

namespace assay::sdk {
namespace {

// Whatever the text, a read stays within its bounds.
void Read(Reader& in, char choice) {
  switch (choice & 15) {
    case 0:
      CHECK_LE(std::abs(in.Int("small", -6, 6)), 6);
      break;
    case 1:
      CHECK_LT(in.Long("large", INT64_MIN, INT64_MAX - 1), INT64_MAX);
      break;
    case 2:
      CHECK_LE(std::abs(in.Real("real", -1e9, 1e9)), 1e9);
      break;
    case 3:
      CHECK_EQ(in.Word("word", 2, 5, "ab").find_first_not_of("ab"), std::string::npos);
      break;
    case 4:
      CHECK_EQ(in.Ints("row", 3, 0, 9).size(), 3U);
      break;
    case 5:
      in.Require(!in.AtEnd(), "more expected");
      break;
    case 6:
      CHECK_LE(std::abs(in.Real("fixed", -9, 9, 1, 2)), 9);
      break;
    case 7:
      CHECK(std::ranges::is_permutation(in.Permutation("p", 3), std::array{1, 2, 3}));
      break;
    case 8:
      for (const auto [u, v] : in.Tree(4))
        CHECK(u != v && std::min(u, v) >= 1 && std::max(u, v) <= 4);
      break;
    case 9:
      CHECK_EQ(in.Graph(3, 2, {.from_zero = true, .connected = true}).size(), 2U);
      break;
    case 10:
      CHECK_EQ(in.OneOf("kind", {"a", "b"}).size(), 1U);
      break;
    default:
      in.EndLine();
  }
}

void Fuzz(std::string_view data, Reader::Layout layout) {
  const std::string_view choices = data.substr(0, data.find('\n'));
  Reader in(data.substr(choices.size()), layout);
  for (const char choice : choices) Read(in, choice);
  in.Finish();
  CHECK(in.ok() ? in.AtEnd() : in.error().starts_with("line "));
  CHECK_LT(in.error().size(), 300U);
}

}  // namespace
}  // namespace assay::sdk

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using Layout = assay::sdk::Reader::Layout;
  for (const Layout layout : {Layout::kLines, Layout::kFree}) {
    assay::sdk::Fuzz({reinterpret_cast<const char*>(data), size}, layout);
  }
  return 0;
}
