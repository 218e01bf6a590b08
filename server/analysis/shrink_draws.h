#ifndef SERVER_ANALYSIS_SHRINK_DRAWS_H_
#define SERVER_ANALYSIS_SHRINK_DRAWS_H_

#include <functional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/task/task.h"

namespace assay {

// Simplifies the random draws that a failing input was made from. It knows nothing of the input's
// format: the generator keeps every candidate valid.
struct DrawTrials {
  // The draws that the generator really takes when it is offered these.
  std::function<absl::StatusOr<Draws>(const Draws&)> replay;
  // Whether their input fails in the same way. Each time it does, it is the simplest so far.
  std::function<absl::StatusOr<bool>(const Draws&)> fails;
};

// Ends when no step helps, or with the first error.
absl::Status ShrinkDraws(Draws draws, const DrawTrials& trials);

}  // namespace assay

#endif  // SERVER_ANALYSIS_SHRINK_DRAWS_H_
