#ifndef SERVER_TASK_ID_H_
#define SERVER_TASK_ID_H_

#include <string_view>

#include "server/status/status.h"

namespace assay {

// These return INVALID_ARGUMENT with the rule that was broken.
absl::Status CheckProblemId(std::string_view id);
absl::Status CheckTestName(std::string_view name);

}  // namespace assay

#endif  // SERVER_TASK_ID_H_
