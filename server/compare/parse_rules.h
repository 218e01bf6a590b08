#ifndef SERVER_COMPARE_PARSE_RULES_H_
#define SERVER_COMPARE_PARSE_RULES_H_

#include "assay/v1/comparison.pb.h"
#include "server/compare/rules.h"
#include "server/status/status.h"

namespace assay {

// Refuses, as INVALID_ARGUMENT, a comparison with a part that would have no effect.
absl::StatusOr<Rules> ParseRules(const v1::Comparison& comparison);

}  // namespace assay

#endif  // SERVER_COMPARE_PARSE_RULES_H_
