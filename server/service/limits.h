// The limits of the API that no flag changes. docs/api.md lists them.

#ifndef SERVER_SERVICE_LIMITS_H_
#define SERVER_SERVICE_LIMITS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/os/file.h"

namespace assay {

inline constexpr int64_t kMaxMessageBytes = 64 * kMiB;
inline constexpr int64_t kMaxQueuedBytes = 1024 * kMiB;
inline constexpr size_t kMaxBatchItems = 10'000;
inline constexpr size_t kMaxLabelBytes = 256;
inline constexpr int kMaxStressRuns = 16;
// For each call of Rejudge.
inline constexpr int kMaxRejudgesAtOnce = 64;

inline absl::Status CheckLabel(std::string_view field, std::string_view label) {
  if (absl::StrContains(label, '\0')) {  // PostgreSQL cannot store it.
    return absl::InvalidArgumentError(absl::StrCat(field, " has a NUL character"));
  }
  if (label.size() <= kMaxLabelBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(field, " has ", label.size(), " bytes; the limit is ", kMaxLabelBytes));
}

// The request with its default and maximum page size applied.
template <typename ListRequest>
absl::StatusOr<ListRequest> WithPageSize(ListRequest request) {
  if (request.page_size() < 0) return absl::InvalidArgumentError("page_size is negative");
  request.set_page_size(request.page_size() == 0 ? 100 : std::min(request.page_size(), 1000));
  return request;
}

}  // namespace assay

#endif  // SERVER_SERVICE_LIMITS_H_
