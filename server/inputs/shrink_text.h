#ifndef SERVER_INPUTS_SHRINK_TEXT_H_
#define SERVER_INPUTS_SHRINK_TEXT_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace assay {

enum class Outcome { kInvalid, kPasses, kFails };

// Makes a failing input smaller by editing it: drops vertices, lines, tokens and characters, with
// any count that describes them, and lowers numbers. Each time that `judge` says kFails, its
// argument is the smallest so far. Ends when no edit helps, or with the first error.
absl::Status ShrinkText(std::string text,
                        absl::FunctionRef<absl::StatusOr<Outcome>(const std::string&)> judge);

}  // namespace assay

#endif  // SERVER_INPUTS_SHRINK_TEXT_H_
