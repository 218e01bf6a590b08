#ifndef SOLVERS_BOJ_17825_EXHAUSTIVE_H_
#define SOLVERS_BOJ_17825_EXHAUSTIVE_H_

#include <vector>

namespace assay::sdk {

// Tries every piece on every turn, on a board built apart from the solver's. It is the solver's
// oracle and the baseline of its benchmark.
int ExhaustiveYut(const std::vector<int>& rolls);

}  // namespace assay::sdk

#endif  // SOLVERS_BOJ_17825_EXHAUSTIVE_H_
