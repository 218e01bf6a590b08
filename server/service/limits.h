// The limits of the API that no flag changes. docs/api.md lists them.

#ifndef SERVER_SERVICE_LIMITS_H_
#define SERVER_SERVICE_LIMITS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/map.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "server/os/file.h"

namespace assay {

inline constexpr int64_t kMaxMessageBytes = 64 * kMiB;
inline constexpr int64_t kMaxQueuedBytes = 1024 * kMiB;
inline constexpr size_t kMaxBatchItems = 10'000;
inline constexpr size_t kMaxLabelBytes = 256;
inline constexpr int kMaxStressRuns = 16;
inline constexpr int kMaxHardenRuns = 4;
inline constexpr size_t kMaxLabels = 16;
inline constexpr size_t kMaxLabelKeyBytes = 64;
inline constexpr int kMaxNames = 1000;
inline constexpr size_t kMaxSettingsBytes = 16 << 10;

inline absl::Status CheckLabel(std::string_view field, std::string_view label) {
  if (absl::StrContains(label, '\0')) {  // PostgreSQL cannot store it.
    return absl::InvalidArgumentError(absl::StrCat(field, " has a NUL character"));
  }
  if (label.size() <= kMaxLabelBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(field, " has ", label.size(), " bytes; the limit is ", kMaxLabelBytes));
}

inline absl::Status CheckLabels(const google::protobuf::Map<std::string, std::string>& labels) {
  if (labels.size() > kMaxLabels) {
    return absl::InvalidArgumentError(
        absl::StrCat("there are ", labels.size(), " labels; the limit is ", kMaxLabels));
  }
  for (const auto& [key, value] : labels) {
    if (key.empty() || key.size() > kMaxLabelKeyBytes || absl::StrContains(key, '\0')) {
      return absl::InvalidArgumentError("a label's key needs 1 to 64 bytes, without NUL");
    }
    RETURN_IF_ERROR(CheckLabel("the label " + key, value));
  }
  return absl::OkStatus();
}

inline absl::Status CheckNameCount(const google::protobuf::RepeatedPtrField<std::string>& names) {
  if (names.size() <= kMaxNames) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("there are ", names.size(), " names; the limit is ", kMaxNames));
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
