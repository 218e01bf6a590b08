#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "server/harden/mutations.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view source(reinterpret_cast<const char*>(data), size);
  for (const assay::Syntax syntax : {assay::Syntax::kLikeC, assay::Syntax::kPython}) {
    for (const assay::Mutation& mutation : assay::FindMutations(source, syntax, size)) {
      if (mutation.offset + mutation.length > size || mutation.ApplyTo(source) == source)
        std::abort();
    }
  }
  return 0;
}
