#ifndef SERVER_PROBLEMS_PLUGIN_DESCRIPTION_H_
#define SERVER_PROBLEMS_PLUGIN_DESCRIPTION_H_

#include <string_view>

#include "assay/v1/problem.pb.h"
#include "assay/v1/solver.pb.h"
#include "server/status/status.h"

namespace assay {

// Checks what a plugin says of itself, and makes that its public description. The revision covers
// the reply and `file_hash`, the hash of the executable.
absl::StatusOr<v1::Problem> DescribePlugin(std::string_view id, std::string_view file_hash,
                                           const v1::SolverResponse::Describe& reply);

}  // namespace assay

#endif  // SERVER_PROBLEMS_PLUGIN_DESCRIPTION_H_
