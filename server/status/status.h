// Passing absl::Status up the stack.

#ifndef SERVER_STATUS_STATUS_H_
#define SERVER_STATUS_STATUS_H_

#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/status.h"  // IWYU pragma: export
#include "absl/status/statusor.h"
#include "absl/status/statusor.h"  // IWYU pragma: export
#include "absl/strings/str_cat.h"
#include "absl/strings/str_cat.h"  // IWYU pragma: export

#define RETURN_IF_ERROR(expression) \
  ASSAY_RETURN_IF_ERROR(ASSAY_JOIN(status_number_, __COUNTER__), expression)

// ASSIGN_OR_RETURN(const int fd, Open(path));
#define ASSIGN_OR_RETURN(target, expression) \
  ASSAY_ASSIGN_OR_RETURN(ASSAY_JOIN(result_number_, __COUNTER__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define ASSAY_RETURN_IF_ERROR(status, expression)                      \
  do {                                                                 \
    if (absl::Status status = (expression); !status.ok()) [[unlikely]] \
      return status;                                                   \
  } while (false)
#define ASSAY_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                              \
  if (!result.ok()) [[unlikely]]                           \
    return std::move(result).status();                     \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define ASSAY_JOIN(a, b) ASSAY_JOIN_EXPANDED(a, b)
#define ASSAY_JOIN_EXPANDED(a, b) a##b

namespace assay {

// Puts "context: " before the message of an error.
inline absl::Status InContext(std::string_view context, const absl::Status& status) {
  return {status.code(), absl::StrCat(context, ": ", status.message())};
}

// Whether an error says nothing about the work itself, which may succeed another time.
inline bool IsTransient(const absl::Status& status) {
  return absl::IsCancelled(status) || absl::IsResourceExhausted(status) || absl::IsAborted(status);
}

// Like InContext, for an error in the judge's own data, which must not read as the caller's
// mistake. Transient errors keep their codes.
inline absl::Status JudgeFailure(std::string_view context, const absl::Status& status) {
  if (status.ok() || IsTransient(status)) return status;
  return InContext(context, absl::InternalError(status.message()));
}

template <typename T>
absl::StatusOr<T> InContext(std::string_view context, absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return InContext(context, result.status());
}

template <typename T>
absl::StatusOr<T> JudgeFailure(std::string_view context, absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return JudgeFailure(context, result.status());
}

}  // namespace assay

#endif  // SERVER_STATUS_STATUS_H_
