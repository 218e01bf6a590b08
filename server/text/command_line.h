#ifndef SERVER_TEXT_COMMAND_LINE_H_
#define SERVER_TEXT_COMMAND_LINE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace assay {

// Splits at whitespace as a shell does, with quotes and backslashes, and expands nothing.
absl::StatusOr<std::vector<std::string>> SplitCommand(std::string_view command);

}  // namespace assay

#endif  // SERVER_TEXT_COMMAND_LINE_H_
