#ifndef SOLVERS_SDK_SOURCES_H_
#define SOLVERS_SDK_SOURCES_H_

#include "assay/v1/solver.pb.h"
#include "solvers/sdk/solver.h"

namespace assay::sdk::internal {

// Empty for a plugin that was built without its source in it.
v1::SolverResponse::Sources ListSources(const Solver& solver);

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_SOURCES_H_
