#ifndef SERVER_STORE_JOBS_H_
#define SERVER_STORE_JOBS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "assay/v1/submission.pb.h"
#include "server/store/bell.h"
#include "server/store/job_rows.h"
#include "server/store/presence.h"
#include "server/store/queue_limit.h"
#include "server/store/store.h"

namespace assay {

inline bool HasEnded(const v1::Submission& submission) {
  return submission.state() != v1::Submission::STATE_QUEUED &&
         submission.state() != v1::Submission::STATE_RUNNING;
}

// The durable queue. A job is either a submission, or an errand: a call that one process hands to
// another and waits for, and whose request and reply the queue does not read. Thread-safe.
class Jobs {
 public:
  static constexpr int64_t kMaxAttempts = 5;

  struct Options {
    // Its jobs are for this process alone, which takes no others, and are cancelled if it dies.
    // Only in SQLite.
    bool is_private = false;
    int64_t max_waiting = 100'000;
    // How long a claim lasts without a sign of life. In SQLite it lasts as long as its process.
    absl::Duration lease = absl::Seconds(30);
  };

  // `store` must outlive it.
  static absl::StatusOr<std::unique_ptr<Jobs>> Open(Store& store, const Options& options);

  // It rings for arrivals, and with a submission's or an errand's id when that changes.
  Bell& bell() { return *bell_; }
  // How long to wait for the bell before looking anyway.
  absl::Duration patience() const { return absl::Milliseconds(store_.is_shared() ? 2000 : 250); }

  // Waits for a ring after the given count, or for that long.
  absl::Status AwaitRing(int64_t topic, uint64_t rings, const StopToken& stop);

  // For those who bring work.

  // Like Store::Insert.
  absl::StatusOr<v1::Submission> Enqueue(NewRecord record);
  // Does nothing to one that has ended.
  absl::Status Cancel(std::string_view name);

  struct ErrandState {
    std::string reply;
    bool has_ended = false;
    // Why it ended without its last reply.
    std::string failure;
  };
  // Returns the errand's id. It is dropped if nobody collects it for a few leases.
  absl::StatusOr<int64_t> PostErrand(const Ticket& ticket, std::string_view request);
  absl::StatusOr<ErrandState> CollectErrand(int64_t id);
  absl::Status DropErrand(int64_t id);

  // For those who do it.

  // Empty if none waits.
  absl::StatusOr<std::optional<Job>> Claim(std::span<const std::string> languages,
                                           Priority lowest = Priority::kStress);
  absl::StatusOr<std::string> ReadErrand(const Job& job);

  // These three renew the claim, and return whether it still stood. If not, they store nothing.
  absl::StatusOr<bool> Renew(const Job& job);
  // The progress or the result.
  absl::StatusOr<bool> Report(const Job& job, const v1::Submission& result);
  absl::StatusOr<bool> Reply(const Job& job, std::string_view reply, bool is_last);

  // Puts it back. With a reason that counts as a failure, and after the last the job fails.
  absl::StatusOr<bool> Release(const Job& job, std::string_view reason);

  // For everybody.

  // Takes back the jobs of processes that have died, and returns how many. For one thread at a
  // time.
  absl::StatusOr<int64_t> Sweep();
  absl::StatusOr<std::vector<JobCount>> Count();
  absl::StatusOr<std::vector<std::string>> QueuedProblems();

 private:
  Jobs(Store& store, const Options& options) : store_(store), limit_(options.max_waiting) {}

  absl::Status Admit(const Ticket& ticket);
  // Commits `change` if the claim still stands.
  absl::StatusOr<bool> ChangeIfHeld(const Job& job, Connections::Change change);
  absl::StatusOr<std::vector<Orphan>> FindOrphans(Database& database) const;
  absl::StatusOr<int64_t> Ping();
  absl::StatusOr<int64_t> TakeBackOrphans();
  absl::Status DropForgottenErrands();
  void RingFor(const Job& job) { bell_->Ring(job.submission_id == 0 ? job.id : job.submission_id); }
  int64_t ErrandLeaseMicros() const { return absl::ToInt64Microseconds(4 * runner_.lease); }

  Store& store_;
  QueueLimit limit_;
  Runner runner_;
  std::optional<Presence> presence_;
  std::unique_ptr<Bell> bell_;
  absl::Time grace_end_ = absl::InfinitePast();
};

// The share of the queue that a piece of work counts toward.
inline std::string ShareOf(const std::string& caller, const std::string& contestant) {
  return caller.empty() ? contestant : caller;
}

}  // namespace assay

#endif  // SERVER_STORE_JOBS_H_
