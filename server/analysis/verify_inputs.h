// Checks of what a task's inputs cover. Each returns what it found to be in order, or what is not.

#ifndef SERVER_ANALYSIS_VERIFY_INPUTS_H_
#define SERVER_ANALYSIS_VERIFY_INPUTS_H_

#include <string>

#include "server/task/task.h"

namespace assay {

absl::StatusOr<std::string> VerifySubtasks(const Task& task, const StopToken& stop);
absl::StatusOr<std::string> VerifyBounds(const Task& task, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_ANALYSIS_VERIFY_INPUTS_H_
