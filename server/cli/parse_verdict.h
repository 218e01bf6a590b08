#ifndef SERVER_CLI_PARSE_VERDICT_H_
#define SERVER_CLI_PARSE_VERDICT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "assay/v1/submission.pb.h"

namespace assay {

// From such as "wrong-answer" or "VERDICT_WRONG_ANSWER".
absl::StatusOr<v1::Verdict> ParseVerdict(std::string_view text);

}  // namespace assay

#endif  // SERVER_CLI_PARSE_VERDICT_H_
