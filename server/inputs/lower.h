#ifndef SERVER_INPUTS_LOWER_H_
#define SERVER_INPUTS_LOWER_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/status/status.h"

namespace assay {

// Looks for the lowest number below `value` that `keeps` the failure. Small ones are tried in turn,
// since what fails among them follows no order; the rest is a binary search.
inline absl::Status Lower(uint64_t value, absl::FunctionRef<absl::StatusOr<bool>(uint64_t)> keeps) {
  constexpr uint64_t kSmall = 6;
  for (uint64_t low = 0; low < value;) {
    const uint64_t candidate = low < kSmall ? low : low + ((value - low) / 2);
    ASSIGN_OR_RETURN(const bool kept, keeps(candidate));
    if (kept) {
      value = candidate;
    } else {
      low = candidate + 1;
    }
  }
  return absl::OkStatus();
}

}  // namespace assay

#endif  // SERVER_INPUTS_LOWER_H_
