#ifndef SERVER_STRESS_SHRINK_H_
#define SERVER_STRESS_SHRINK_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/stress/arena.h"
#include "server/stress/search.h"
namespace assay {

struct Shrunk {
  Bout bout;
  // For Counterexample.shrinking.
  std::string method;
};

// Looks for a smaller valid input that fails in the same way, and tells `improved` of each size.
absl::StatusOr<Shrunk> Shrink(const Arena& arena, const Find& find, absl::Duration budget,
                              absl::FunctionRef<void(int64_t)> improved);

}  // namespace assay

#endif  // SERVER_STRESS_SHRINK_H_
