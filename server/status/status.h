// Passing absl::Status up the stack, with whose fault it is.

#ifndef SERVER_STATUS_STATUS_H_
#define SERVER_STATUS_STATUS_H_

#include <string_view>
#include <utility>

#include "absl/status/status.h"    // IWYU pragma: export
#include "absl/status/statusor.h"  // IWYU pragma: export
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

// Whose fault an error is, which decides what becomes of its job. A contestant's fault is no error
// but a verdict. The status code is what callers see, and cannot tell these apart:
// FAILED_PRECONDITION may be a broken package or a missing compiler.
enum class Fault : char {
  // The request is bad, or asks for what the problem does not have. Nothing is recorded.
  kCaller = 'c',
  // The problem's code or data failed, and would anywhere. Its job fails at once.
  kProblem = 'p',
  // This host had trouble, such as a full disk or a vanished cache. The job is tried again.
  kHost = 'h',
  // This host lacks something, such as a compiler. Only another host can do the job.
  kHostSetup = 's',
};

// Whether the code tells a caller that the same call may succeed later.
bool AsksForRetry(const absl::Status& status);

// Marks an error. Its code and message stay.
absl::Status WithFault(Fault fault, absl::Status status);

// An unmarked error is the caller's if its code is one that describes a request, and else the
// host's.
Fault FaultOf(const absl::Status& error);

inline bool IsFault(Fault fault, const absl::Status& status) {
  return !status.ok() && FaultOf(status) == fault;
}

// Whether the status is an error that says nothing about the work, which may succeed another time.
inline bool IsTransient(const absl::Status& status) { return IsFault(Fault::kHost, status); }

// INTERNAL, and the problem's fault.
absl::Status ProblemError(std::string_view message);

// FAILED_PRECONDITION, for something that this host lacks.
absl::Status HostSetupError(std::string_view message);

// RESOURCE_EXHAUSTED, for a caller who has met a limit and can wait.
absl::Status LimitError(std::string_view message);

// The host's fault, with the code of an errno value. OK for 0.
absl::Status SystemError(int number, std::string_view what);

// Puts "context: " before the message of an error, unless the context is empty.
absl::Status InContext(std::string_view context, const absl::Status& status);

// These two add context too, and make an error INTERNAL so that it cannot read as the caller's
// mistake. A mark that blames the host stays, and so do the codes that ask for a retry.
absl::Status BlameProblem(std::string_view context, const absl::Status& status);
absl::Status BlameHost(std::string_view context, const absl::Status& status);

// For a problem that the caller has just sent: makes its fault theirs, as INVALID_ARGUMENT.
inline absl::Status BlameCaller(const absl::Status& status) {
  return IsFault(Fault::kProblem, status) ? absl::InvalidArgumentError(status.message()) : status;
}

template <typename T>
absl::StatusOr<T> InContext(std::string_view context, absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return InContext(context, result.status());
}

template <typename T>
absl::StatusOr<T> BlameProblem(std::string_view context, absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return BlameProblem(context, result.status());
}

template <typename T>
absl::StatusOr<T> BlameHost(std::string_view context, absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return BlameHost(context, result.status());
}

}  // namespace assay

#endif  // SERVER_STATUS_STATUS_H_
