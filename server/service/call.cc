#include "server/service/call.h"

#include <string>
#include <utility>
#include <vector>

#include "server/service/roles.h"
#include "server/wire/error.h"

namespace assay {
namespace {

Log::Level LevelOf(const absl::Status& status) {
  if (absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsUnknown(status)) {
    return Log::Level::kError;
  }
  const bool is_refusal = absl::IsResourceExhausted(status) || absl::IsUnauthenticated(status) ||
                          absl::IsPermissionDenied(status) || absl::IsUnavailable(status);
  return is_refusal ? Log::Level::kWarning : Log::Level::kInfo;
}

}  // namespace

absl::Status Call::Begin(Gate& gate, CallKind kind, Role least_role,
                         const Credentials& credentials) {
  ASSIGN_OR_RETURN(caller_, gate.Identify(credentials));
  RETURN_IF_ERROR(CheckPermission(caller_->role, least_role, method_));
  ASSIGN_OR_RETURN(Gate::Admission admission, gate.Admit(*caller_, kind));
  admission_ = std::make_unique<Gate::Admission>(std::move(admission));
  return absl::OkStatus();
}

StopToken Call::stop() const {
  return StopToken([this] {
    const absl::ReaderMutexLock lock(mutex_);
    return transport_ == nullptr || transport_->IsCancelled();
  });
}

bool Call::IsBacklogged() const {
  const absl::ReaderMutexLock lock(mutex_);
  return transport_ != nullptr && transport_->IsBacklogged();
}

absl::StatusOr<bool> Call::Receive(CallTransport::Message& request) {
  const absl::ReaderMutexLock lock(mutex_);
  return transport_->Receive(request);
}

absl::Status Call::HoldRequest() {
  const absl::ReaderMutexLock lock(mutex_);
  return admission_->Hold(transport_->request_bytes());
}

void Call::Send(const CallTransport::Message& reply) {
  const absl::ReaderMutexLock lock(mutex_);
  if (transport_ != nullptr) transport_->Send(reply);
}

void Call::Finish(const absl::Status& status, absl::Span<const Log::Field> details) {
  const absl::Status sent = status.ok() ? status : FromProto(ToProto(status));
  const std::string code = absl::StatusCodeToString(sent.code());
  const absl::Duration time = absl::Now() - start_;
  metrics_.CountCall(method_, sent.code(), time);
  std::vector<Log::Field> fields = {{.key = "method", .value = method_},
                                    {.key = "code", .value = code},
                                    {.key = "micros", .value = absl::ToInt64Microseconds(time)},
                                    {.key = "error", .value = status.message()}};
  if (caller_ != nullptr) fields.push_back({.key = "caller", .value = caller_->name});
  fields.insert(fields.end(), details.begin(), details.end());
  log_.Write(LevelOf(sent), "call", fields);
  // Only an admitted call can fail for a reason that is secret.
  const absl::Status shown =
      admission_ == nullptr || status.ok() ? sent : FromProto(ToProto(ShownTo(*caller_, status)));
  CallTransport* transport = nullptr;
  {
    const absl::MutexLock lock(mutex_);
    std::swap(transport, transport_);
  }
  transport->Finish(shown, std::move(admission_));
}

}  // namespace assay
