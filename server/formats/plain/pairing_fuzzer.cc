// Whatever files are called, none is in two tests, and no two tests have one name.

#include <set>
#include <string>
#include <string_view>

#include "absl/log/check.h"
#include "absl/strings/str_split.h"
#include "server/formats/plain/pairing.h"

namespace assay {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::set<std::string> paths =
      absl::StrSplit(std::string_view(reinterpret_cast<const char*>(data), size), '\n');
  std::set<std::string> unused = paths;
  std::set<std::string> names;
  for (const PairOfFiles& test : PairFiles({paths.begin(), paths.end()}).tests) {
    CHECK(unused.erase(test.input) == 1 && unused.erase(test.answer) == 1);
    CHECK(names.insert(test.name).second);
  }
  return 0;
}

}  // namespace assay
