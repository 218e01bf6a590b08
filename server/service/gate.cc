#include "server/service/gate.h"

#include <algorithm>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/service/limits.h"

namespace assay {
namespace {

// For each name with the role submit or monitor.
constexpr int kMaxUntrustedCalls = 32;
constexpr int64_t kMaxUntrustedBytes = 128 * kMiB;

struct KindLimit {
  std::string_view name;
  int max_calls;
};

// In the order of CallKind. The grading queue has a limit of its own, and watchers have a flag.
constexpr int kLimitedElsewhere = std::numeric_limits<int>::max();
constexpr auto kKindLimits = std::to_array<KindLimit>({
    {.name = "grading", .max_calls = kLimitedElsewhere},
    {.name = "watching", .max_calls = kLimitedElsewhere},
    {.name = "streaming", .max_calls = 1000},
    {.name = "records", .max_calls = 10'000},
    {.name = "submitting", .max_calls = 10'000},
    {.name = "running", .max_calls = 10'000},
    {.name = "computing", .max_calls = 512},
    {.name = "uploading", .max_calls = 512},
});

}  // namespace

Gate::Admission::Admission(Admission&& other) noexcept
    : gate_(std::exchange(other.gate_, nullptr)),
      kind_(other.kind_),
      untrusted_name_(std::move(other.untrusted_name_)),
      bytes_(other.bytes_) {}

Gate::Admission::~Admission() {
  if (gate_ == nullptr) return;
  const absl::MutexLock lock(gate_->mutex_);
  --gate_->calls_[static_cast<size_t>(kind_)];
  gate_->bytes_ -= bytes_;
  if (!untrusted_name_) return;
  Usage& own = gate_->untrusted_[*untrusted_name_];
  --own.calls;
  own.bytes -= bytes_;
}

absl::Status Gate::Admission::Hold(int64_t bytes) {
  // Small requests are bounded by their number, and must get through whatever the large ones do.
  if (bytes < kMiB / 64) return absl::OkStatus();
  const absl::MutexLock lock(gate_->mutex_);
  if (gate_->bytes_ + bytes > kMaxQueuedBytes) {
    return LimitError(
        absl::StrCat("the calls in progress hold ", gate_->bytes_ / kMiB, " MiB; try again later"));
  }
  if (untrusted_name_) {
    int64_t& own = gate_->untrusted_[*untrusted_name_].bytes;
    if (own + bytes > kMaxUntrustedBytes) {
      return LimitError(absl::StrCat("this token's calls in progress hold ", own / kMiB,
                                     " MiB; try again later"));
    }
    own += bytes;
  }
  gate_->bytes_ += bytes;
  bytes_ += bytes;
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Caller>> Gate::Identify(const Credentials& credentials) const {
  if (tokens_ == nullptr) return std::make_shared<Caller>(credentials.certified_name);
  if (!credentials.authorization) {
    return absl::UnauthenticatedError(
        "this server needs a token: give --token-file, or send \"authorization: Bearer TOKEN\"");
  }
  constexpr std::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(*credentials.authorization, kScheme)) {
    return absl::UnauthenticatedError("the authorization is not \"Bearer TOKEN\"");
  }
  std::shared_ptr<const Caller> caller =
      tokens_->Find(absl::StripAsciiWhitespace(credentials.authorization->substr(kScheme.size())));
  if (caller == nullptr) return absl::UnauthenticatedError("this server does not know the token");
  return caller;
}

absl::StatusOr<Gate::Admission> Gate::Admit(const Caller& caller, CallKind kind) {
  static_assert(kKindLimits.size() == kKinds);
  const auto index = static_cast<size_t>(kind);
  const int max_calls = kind == CallKind::kWatching ? max_watchers_ : kKindLimits[index].max_calls;
  {
    const absl::MutexLock lock(mutex_);
    if (closed_) return absl::UnavailableError("the server is shutting down");
    if (calls_[index] >= max_calls) {
      return LimitError(absl::StrCat(max_calls, " calls of the kind \"", kKindLimits[index].name,
                                     "\" are in progress; try again later"));
    }
    if (!caller.is_trusted()) {
      int& own = untrusted_[caller.name].calls;
      if (own >= kMaxUntrustedCalls) {
        return LimitError(absl::StrCat("this token has ", kMaxUntrustedCalls,
                                       " calls in progress; try again later"));
      }
      ++own;
    }
    ++calls_[index];
  }
  return Admission(*this, kind, caller.is_trusted() ? std::nullopt : std::optional(caller.name));
}

bool Gate::Close(absl::Duration patience) {
  const absl::MutexLock lock(mutex_);
  closed_ = true;
  const auto is_empty = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return std::ranges::max(calls_) == 0;
  };
  return mutex_.AwaitWithTimeout(absl::Condition(&is_empty), patience);
}

bool Gate::IsClosed() {
  const absl::MutexLock lock(mutex_);
  return closed_;
}

std::map<std::string_view, int> Gate::CallsInProgress() {
  std::map<std::string_view, int> counts;
  const absl::MutexLock lock(mutex_);
  for (size_t kind = 0; kind < kKinds; ++kind) counts[kKindLimits[kind].name] = calls_[kind];
  return counts;
}

}  // namespace assay
