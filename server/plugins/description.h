#ifndef SERVER_PLUGINS_DESCRIPTION_H_
#define SERVER_PLUGINS_DESCRIPTION_H_

#include <string_view>

#include "assay/v1/solver.pb.h"
#include "server/status/status.h"
#include "server/task/task.h"

namespace assay {

// Checks what a plugin says of itself, and makes that a task without a jury. The revision covers
// the reply and `file_hash`, the hash of the executable.
absl::StatusOr<Task> DescribePlugin(std::string_view id, std::string_view file_hash,
                                    const v1::SolverResponse::Describe& reply);

}  // namespace assay

#endif  // SERVER_PLUGINS_DESCRIPTION_H_
