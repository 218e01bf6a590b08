#ifndef SERVER_COMPARE_COMPARE_H_
#define SERVER_COMPARE_COMPARE_H_

#include <optional>
#include <string>

#include "assay/v1/comparison.pb.h"
#include "server/compare/rules.h"
#include "server/text/source.h"

namespace assay {

struct Mismatch {
  v1::Difference difference;
  // One short line, such as: line 1, token 1: expected "1300", got "1200"
  std::string reason;
};

// Returns the first mismatch, or nothing if the output agrees with the answer. Takes constant
// memory, and the result never depends on how the sources are cut into chunks.
absl::StatusOr<std::optional<Mismatch>> Compare(Source& answer, Source& output, const Rules& rules);

}  // namespace assay

#endif  // SERVER_COMPARE_COMPARE_H_
