#ifndef SOLVERS_SDK_DESCRIBE_H_
#define SOLVERS_SDK_DESCRIBE_H_

#include "assay/v1/solver.pb.h"
#include "solvers/sdk/solver.h"

namespace assay::sdk::internal {

v1::SolverResponse::Describe Describe(const Solver& solver, const Macros& macros);

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_DESCRIBE_H_
