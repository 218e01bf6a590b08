#include "server/rpc/call.h"

#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "grpc/grpc_security_constants.h"
#include "server/rpc/roles.h"
#include "server/text/escape.h"
#include "server/wire/error.h"

namespace assay {
namespace {

// Each takes a thread, and the server has only so many.
constexpr int kMaxUntrustedCalls = 32;

Log::Level LevelOf(const absl::Status& status) {
  if (absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsUnknown(status)) {
    return Log::Level::kError;
  }
  const bool is_refusal = absl::IsResourceExhausted(status) || absl::IsUnauthenticated(status) ||
                          absl::IsPermissionDenied(status) || absl::IsUnavailable(status);
  return is_refusal ? Log::Level::kWarning : Log::Level::kInfo;
}

// Empty unless the caller has shown a certificate.
std::string CertifiedName(const grpc::ServerContextBase& context) {
  const std::shared_ptr<const grpc::AuthContext> proof = context.auth_context();
  if (proof == nullptr) return "";
  std::vector<grpc::string_ref> names = proof->FindPropertyValues(GRPC_X509_CN_PROPERTY_NAME);
  if (names.empty()) names = proof->GetPeerIdentity();
  return names.empty() ? "" : Printable({names[0].data(), names[0].size()}, 256);
}

}  // namespace

bool Gate::Close(absl::Duration patience) {
  const absl::MutexLock lock(mutex_);
  closed_ = true;
  const auto empty = [this] { return calls_ == 0; };
  return mutex_.AwaitWithTimeout(absl::Condition(&empty), patience);
}

absl::StatusOr<std::shared_ptr<const Caller>> Gate::Identify(
    const grpc::ServerContextBase& context) const {
  if (tokens_ == nullptr) return std::make_shared<Caller>(CertifiedName(context));
  const auto header = context.client_metadata().find("authorization");
  if (header == context.client_metadata().end()) {
    return absl::UnauthenticatedError(
        "this server needs a token: give --token-file, or send \"authorization: Bearer TOKEN\"");
  }
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view value(header->second.data(), header->second.size());
  if (!absl::StartsWithIgnoreCase(value, kScheme)) {
    return absl::UnauthenticatedError("the authorization is not \"Bearer TOKEN\"");
  }
  std::shared_ptr<const Caller> caller =
      tokens_->Find(absl::StripAsciiWhitespace(value.substr(kScheme.size())));
  if (caller == nullptr) return absl::UnauthenticatedError("this server does not know the token");
  return caller;
}

absl::Status Call::Begin() {
  start_ = absl::Now();
  {
    const absl::MutexLock lock(gate_->mutex_);
    ++gate_->calls_;
    if (gate_->closed_) return absl::UnavailableError("the server is shutting down");
  }
  ASSIGN_OR_RETURN(caller_, gate_->Identify(*context_));
  if (!caller_->is_trusted()) {
    const absl::MutexLock lock(gate_->mutex_);
    if (++gate_->calls_by_untrusted_[caller_->name] > kMaxUntrustedCalls) {
      return absl::ResourceExhaustedError(absl::StrCat("this token has ", kMaxUntrustedCalls,
                                                       " calls in progress; try again later"));
    }
  }
  return CheckPermission(caller_->role, method_);
}

StopToken Call::stop() const {
  return StopToken([context = context_] { return context->IsCancelled(); });
}

grpc::Status Call::Finish(const absl::Status& status, absl::Span<const Log::Field> details) const {
  const std::string code = absl::StatusCodeToString(status.code());
  const absl::Duration time = absl::Now() - start_;
  gate_->metrics_.CountCall(method_, status.code(), time);
  std::vector<Log::Field> fields = {{.key = "method", .value = method_},
                                    {.key = "code", .value = code},
                                    {.key = "micros", .value = absl::ToInt64Microseconds(time)},
                                    {.key = "error", .value = status.message()}};
  if (caller_ != nullptr) fields.push_back({.key = "caller", .value = caller_->name});
  fields.insert(fields.end(), details.begin(), details.end());
  gate_->log().Write(LevelOf(status), "call", fields);
  {
    const absl::MutexLock lock(gate_->mutex_);
    --gate_->calls_;
    if (caller_ != nullptr && !caller_->is_trusted()) --gate_->calls_by_untrusted_[caller_->name];
  }
  if (status.ok()) return grpc::Status::OK;
  return {static_cast<grpc::StatusCode>(status.raw_code()),
          ToProto(caller_ == nullptr ? status : ShownTo(*caller_, status)).message()};
}

}  // namespace assay
