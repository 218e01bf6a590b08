// Reads the parts of a plugin's replies. An error is the plugin's fault, unless it says otherwise.

#ifndef SERVER_PLUGINS_REPLIES_H_
#define SERVER_PLUGINS_REPLIES_H_

#include <string>

#include "assay/v1/solver.pb.h"
#include "server/task/jury.h"

namespace assay {

// An invalid input is INVALID_ARGUMENT. The case has `input` with the plugin's spaces, and with its
// empty lines too if `may_change_lines` says so.
absl::StatusOr<Case> ReadSolution(std::string input, v1::SolverResponse::Solve::Result& result,
                                  absl::FunctionRef<bool()> may_change_lines);

absl::StatusOr<CheckResult> ReadCheckResult(const v1::SolverResponse::Check::Result& result);

// An invalid input is INVALID_ARGUMENT.
absl::StatusOr<InputFacts> ReadInputFacts(const v1::SolverResponse::Inspect& reply);

}  // namespace assay

#endif  // SERVER_PLUGINS_REPLIES_H_
