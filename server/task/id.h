#ifndef SERVER_TASK_ID_H_
#define SERVER_TASK_ID_H_

#include <string_view>

#include "server/status/status.h"

namespace assay {

// The id of every task that was sent as a ProblemDefinition. No problem of the catalog can have it.
inline constexpr const char* kDefinitionId = "(definition)";
// What the record of a Run has for a problem.
inline constexpr const char* kRunId = "(run)";

// These return INVALID_ARGUMENT with the rule that was broken.
absl::Status CheckProblemId(std::string_view id);
absl::Status CheckTestName(std::string_view name);
// For a name that a judge system has given, which may be in any script.
absl::Status CheckGivenName(std::string_view kind, std::string_view name);

// For a file without a folder, such as "input.txt" or "__main__.py".
absl::Status CheckFileName(std::string_view name);

}  // namespace assay

#endif  // SERVER_TASK_ID_H_
