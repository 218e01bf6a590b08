#ifndef SOLVERS_SDK_PROTOCOL_H_
#define SOLVERS_SDK_PROTOCOL_H_

#include "assay/v1/solver.pb.h"
#include "solvers/sdk/solver.h"

namespace assay::sdk::internal {

// Unless the solver is stateless, each item of the request gets a child process.
v1::SolverResponse Respond(const Solver& solver, const Macros& macros,
                           const v1::SolverRequest& request);

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_PROTOCOL_H_
