#ifndef SERVER_COMPARE_ORACLE_H_
#define SERVER_COMPARE_ORACLE_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "server/compare/rules.h"

namespace assay {

// Runs Compare on every vector target of this processor, with each file in chunks of the given
// size, against a naive comparison that shares no code with it. Encodings are not exercised.
struct OracleResult {
  bool accepted = false;
  // Empty if all agreed on the verdict and its place.
  std::string disagreement;
};
OracleResult CheckAgainstOracle(std::string_view answer, size_t answer_chunk,
                                std::string_view output, size_t output_chunk, Rules rules);

}  // namespace assay

#endif  // SERVER_COMPARE_ORACLE_H_
