#ifndef SERVER_ANALYSIS_SHRINK_H_
#define SERVER_ANALYSIS_SHRINK_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/analysis/input_runner.h"
#include "server/analysis/search.h"
namespace assay {

struct Shrunk {
  InputResult result;
  // For Counterexample.shrinking.
  std::string method;
};

// Looks for a smaller valid input that fails in the same way, and tells `improved` of each size.
absl::StatusOr<Shrunk> Shrink(const InputRunner& inputs, const TestRunner& program,
                              const FailingInput& failing, absl::Duration budget,
                              absl::FunctionRef<void(int64_t)> improved);

}  // namespace assay

#endif  // SERVER_ANALYSIS_SHRINK_H_
