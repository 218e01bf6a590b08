#ifndef SERVER_SERVICE_GATE_H_
#define SERVER_SERVICE_GATE_H_

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/service/caller.h"
#include "server/service/tokens.h"

namespace assay {

// What a transport knows of who is calling.
struct Credentials {
  // The header of that name.
  std::optional<std::string_view> authorization;
  // From a client certificate that the transport has checked.
  std::string certified_name;
};

// Calls of one kind share a limit and threads, so that a flood of one holds up no other.
enum class CallKind {
  kGrading,
  kWatching,
  kStreaming,
  kRecords,
  kSubmitting,
  kRunning,
  kComputing,
  kUploading
};

// Identifies callers, bounds the calls in progress, and lets the server drain. Thread-safe.
class Gate {
 public:
  // A call's place among those in progress, which it gives up when it is destroyed.
  class Admission {
   public:
    Admission(Admission&& other) noexcept;
    Admission& operator=(Admission&&) = delete;
    ~Admission();

    // Counts the memory of the call's request, or refuses it as RESOURCE_EXHAUSTED.
    absl::Status Hold(int64_t bytes);

   private:
    friend class Gate;
    Admission(Gate& gate, CallKind kind, std::optional<std::string> untrusted_name)
        : gate_(&gate), kind_(kind), untrusted_name_(std::move(untrusted_name)) {}

    Gate* gate_;
    CallKind kind_;
    std::optional<std::string> untrusted_name_;
    int64_t bytes_ = 0;
  };

  // Without `tokens`, every caller is an admin.
  Gate(std::unique_ptr<Tokens> tokens, int max_watchers)
      : tokens_(std::move(tokens)), max_watchers_(max_watchers) {}

  absl::StatusOr<std::shared_ptr<const Caller>> Identify(const Credentials& credentials) const;

  absl::StatusOr<Admission> Admit(const Caller& caller, CallKind kind);

  // Refuses new calls, and waits for the others. Returns whether they ended in time.
  bool Close(absl::Duration patience);

  bool IsClosed();

  // By the name of their kind.
  std::map<std::string_view, int> CallsInProgress();

 private:
  struct Usage {
    int calls = 0;
    int64_t bytes = 0;
  };

  static constexpr size_t kKinds = static_cast<size_t>(CallKind::kUploading) + 1;

  const std::unique_ptr<Tokens> tokens_;
  const int max_watchers_;
  absl::Mutex mutex_;
  std::array<int, kKinds> calls_ ABSL_GUARDED_BY(mutex_) = {};
  std::map<std::string, Usage> untrusted_ ABSL_GUARDED_BY(mutex_);
  int64_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace assay

#endif  // SERVER_SERVICE_GATE_H_
