#include "server/rpc/call.h"

#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "server/wire/error.h"

namespace assay {
namespace {

Log::Level LevelOf(const absl::Status& status) {
  if (absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsUnknown(status)) {
    return Log::Level::kError;
  }
  return absl::IsResourceExhausted(status) ? Log::Level::kWarning : Log::Level::kInfo;
}

}  // namespace

bool Gate::Close(absl::Duration patience) {
  const absl::MutexLock lock(mutex_);
  closed_ = true;
  const auto empty = [this] { return calls_ == 0; };
  return mutex_.AwaitWithTimeout(absl::Condition(&empty), patience);
}

absl::Status Call::Begin() {
  start_ = absl::Now();
  const absl::MutexLock lock(gate_->mutex_);
  ++gate_->calls_;
  return gate_->closed_ ? absl::UnavailableError("the server is shutting down") : absl::OkStatus();
}

StopToken Call::stop() const {
  return StopToken([context = context_] { return context->IsCancelled(); });
}

grpc::Status Call::Finish(const absl::Status& status, absl::Span<const Log::Field> details) const {
  const std::string code = absl::StatusCodeToString(status.code());
  std::vector<Log::Field> fields = {
      {.key = "method", .value = method_},
      {.key = "code", .value = code},
      {.key = "micros", .value = absl::ToInt64Microseconds(absl::Now() - start_)},
      {.key = "error", .value = status.message()}};
  fields.insert(fields.end(), details.begin(), details.end());
  gate_->log().Write(LevelOf(status), "call", fields);
  {
    const absl::MutexLock lock(gate_->mutex_);
    --gate_->calls_;
  }
  if (status.ok()) return grpc::Status::OK;
  return {static_cast<grpc::StatusCode>(status.raw_code()), ToProto(status).message()};
}

}  // namespace assay
