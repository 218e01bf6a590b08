// The table of jobs: their order, and who holds which.
//
// Within a priority, callers take turns. A job's turn is the one after its caller's last, or after
// the one that is being served if that is later. So one who sends 10,000 programs delays another's
// by two, and no stream of newcomers can keep passing a job.

#ifndef SERVER_STORE_JOB_ROWS_H_
#define SERVER_STORE_JOB_ROWS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/store/database.h"

namespace assay {

// In the order of service. The numbers are stored.
enum class Priority { kLive = 0, kRejudge = 1, kStress = 2 };

inline std::string_view NameOf(Priority priority) {
  if (priority == Priority::kLive) return "live";
  return priority == Priority::kRejudge ? "rejudge" : "stress";
}

// What decides a job's place.
struct Ticket {
  Priority priority = Priority::kLive;
  std::string caller;
  // Empty if any judge will do.
  std::string language;
};

// A claim. Once the job is cancelled or claimed anew, nothing can be written under this one.
struct Job {
  int64_t id = 0;
  // It rises with every claim.
  int64_t attempt = 0;
  // How many earlier attempts ended badly.
  int64_t failures = 0;
  // 0 for an errand.
  int64_t submission_id = 0;
  Priority priority = Priority::kLive;
  // From its arrival to this claim.
  absl::Duration waited;
};

// A process that takes jobs.
struct Runner {
  int64_t id = 0;
  // Whose jobs it takes: 0 for everybody's, or its own id.
  int64_t audience = 0;
  absl::Duration lease;
};

// Jobs of one kind that are in the queue.
struct JobCount {
  Priority priority = Priority::kLive;
  std::string language;
  bool running = false;
  int64_t count = 0;
  absl::Duration oldest;
};

// Returns its id.
absl::StatusOr<int64_t> AddJob(Database& database, const Ticket& ticket, int64_t submission_id,
                               int64_t audience);

// Those of `languages` that have a job of at least `lowest` waiting, the most urgent first. Each
// has a lane in the index, so that no claim has to step over jobs that it cannot do.
absl::StatusOr<std::vector<std::string>> WaitingLanes(Database& database, const Runner& runner,
                                                      std::span<const std::string> languages,
                                                      Priority lowest);

// Claims the first in the lane that nobody else is claiming, if any.
absl::StatusOr<std::optional<Job>> TakeJob(Database& database, const Runner& runner,
                                           std::string_view language, Priority lowest);

// Whether the claim still stands. If so, it is renewed, and stays until the transaction ends.
absl::StatusOr<bool> HoldJob(Database& database, const Runner& runner, const Job& job);

// Makes it wait again in its old place, with `job.failures`.
absl::Status FreeJob(Database& database, const Job& job);
absl::Status DeleteJob(Database& database, const Job& job);

struct Orphan {
  Job job;
  bool is_private = false;
};

// Jobs whose runner has not renewed its lease.
absl::StatusOr<std::vector<Orphan>> FindExpired(Database& database, absl::Duration lease);
// Jobs whose runner, or only possible runner, has died.
absl::StatusOr<std::vector<Orphan>> FindAbandoned(Database& database,
                                                  absl::FunctionRef<bool(int64_t)> is_alive);

absl::StatusOr<std::vector<JobCount>> CountJobs(Database& database);

}  // namespace assay

#endif  // SERVER_STORE_JOB_ROWS_H_
