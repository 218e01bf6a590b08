#include "server/status/status.h"

#include <optional>

#include "absl/strings/cord.h"

namespace assay {
namespace {

constexpr std::string_view kFaultKey = "assay/fault";

std::optional<Fault> MarkOf(const absl::Status& status) {
  const std::optional<absl::Cord> mark = status.GetPayload(kFaultKey);
  if (!mark) return std::nullopt;
  return static_cast<Fault>((*mark)[0]);
}

absl::Status Blame(Fault fault, std::string_view context, const absl::Status& status) {
  if (status.ok() || AsksForRetry(status)) return status;
  const std::optional<Fault> mark = MarkOf(status);
  if (mark == Fault::kHost || mark == Fault::kHostSetup) fault = *mark;
  return WithFault(fault, InContext(context, absl::InternalError(status.message())));
}

}  // namespace

bool AsksForRetry(const absl::Status& status) {
  return absl::IsCancelled(status) || absl::IsResourceExhausted(status) ||
         absl::IsAborted(status) || absl::IsUnavailable(status);
}

absl::Status WithFault(Fault fault, absl::Status status) {
  const char letter = static_cast<char>(fault);
  status.SetPayload(kFaultKey, absl::Cord(std::string_view(&letter, 1)));
  return status;
}

Fault FaultOf(const absl::Status& error) {
  const bool describes_request = absl::IsInvalidArgument(error) || absl::IsNotFound(error) ||
                                 absl::IsAlreadyExists(error) || absl::IsPermissionDenied(error) ||
                                 absl::IsUnauthenticated(error) || absl::IsOutOfRange(error) ||
                                 absl::IsFailedPrecondition(error);
  return MarkOf(error).value_or(describes_request ? Fault::kCaller : Fault::kHost);
}

absl::Status ProblemError(std::string_view message) {
  return WithFault(Fault::kProblem, absl::InternalError(message));
}

absl::Status HostSetupError(std::string_view message) {
  return WithFault(Fault::kHostSetup, absl::FailedPreconditionError(message));
}

absl::Status LimitError(std::string_view message) {
  return WithFault(Fault::kCaller, absl::ResourceExhaustedError(message));
}

absl::Status SystemError(int number, std::string_view what) {
  if (number == 0) return absl::OkStatus();
  return WithFault(Fault::kHost, absl::ErrnoToStatus(number, what));
}

absl::Status InContext(std::string_view context, const absl::Status& status) {
  if (status.ok() || context.empty()) return status;
  absl::Status longer(status.code(), absl::StrCat(context, ": ", status.message()));
  const std::optional<Fault> mark = MarkOf(status);
  return mark ? WithFault(*mark, std::move(longer)) : longer;
}

absl::Status BlameProblem(std::string_view context, const absl::Status& status) {
  return Blame(Fault::kProblem, context, status);
}

absl::Status BlameHost(std::string_view context, const absl::Status& status) {
  return Blame(Fault::kHost, context, status);
}

}  // namespace assay
