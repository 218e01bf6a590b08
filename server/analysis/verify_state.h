#ifndef SERVER_ANALYSIS_VERIFY_STATE_H_
#define SERVER_ANALYSIS_VERIFY_STATE_H_

#include <string>

#include "server/task/task.h"

namespace assay {

// Compares what one process of the jury says of input after input with what a new one says of each.
// Returns what that covered, or the first difference.
absl::StatusOr<std::string> VerifyState(const Task& task, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_ANALYSIS_VERIFY_STATE_H_
