#ifndef SERVER_STORE_JOBS_H_
#define SERVER_STORE_JOBS_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "assay/v1/submission.pb.h"
#include "server/store/connections.h"
#include "server/store/presence.h"
#include "server/store/rows.h"
#include "server/store/store.h"
namespace assay {

// A claim on a submission. Once it is cancelled or claimed anew, reports under this one do nothing.
struct Job {
  int64_t id = 0;
  int64_t attempt = 0;
};

inline bool HasEnded(const v1::Submission& submission) {
  return submission.state() != v1::Submission::STATE_QUEUED &&
         submission.state() != v1::Submission::STATE_RUNNING;
}

// The durable queue of programs to judge, oldest first. Thread-safe.
class Jobs {
 public:
  static constexpr int64_t kMaxAttempts = 5;

  struct Options {
    // Its jobs are for this process alone, which takes no others, and are cancelled if it dies.
    bool is_private = false;
    int64_t max_waiting = 100'000;
  };

  // `store` must outlive it.
  static absl::StatusOr<std::unique_ptr<Jobs>> Open(Store& store, const Options& options);

  bool is_private() const { return options_.is_private; }

  // Like Store::Insert.
  absl::StatusOr<v1::Submission> Enqueue(NewRecord record);

  // Empty if none waits.
  absl::StatusOr<std::optional<Job>> Claim();
  // The submission with its payload.
  absl::StatusOr<v1::Submission> Read(const Job& job);
  absl::StatusOr<bool> Holds(const Job& job);

  // Stores the progress or the result.
  absl::Status Report(const Job& job, const v1::Submission& result);
  // Puts it back. With a reason that counts as an attempt, and after the last the submission fails.
  absl::Status Release(const Job& job, std::string_view reason);

  absl::StatusOr<v1::Submission> Cancel(std::string_view name);

  // Takes back the jobs of processes that have died.
  absl::Status Sweep();

  // What this process does is noticed at once, and what others do after `patience`.
  class Signal {
   public:
    uint64_t count();
    void Raise();
    void AwaitAfter(uint64_t count, absl::Duration patience);

   private:
    absl::Mutex mutex_;
    uint64_t count_ = 0;
  };
  Signal& arrivals() { return arrivals_; }
  Signal& changes(std::string_view name);

 private:
  Jobs(Store& store, const Options& options, Presence presence)
      : store_(store), options_(options), presence_(std::move(presence)) {}

  int64_t audience() const { return options_.is_private ? presence_.id() : 0; }
  // Commits `change` if the claim still holds.
  absl::Status ChangeIfHeld(const Job& job, Connections::Change change);

  Store& store_;
  const Options options_;
  const Presence presence_;
  Signal arrivals_;
  std::array<Signal, 64> changes_;
};

}  // namespace assay

#endif  // SERVER_STORE_JOBS_H_
