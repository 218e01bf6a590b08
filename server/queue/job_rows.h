// The table of jobs: their order, and who holds which.
//
// Within a priority, owners take turns. A job's turn is the one after its owner's last, or after
// the one that is being served if that is later. So one who sends 10,000 programs delays another's
// by two, and no stream of newcomers can keep passing a job.

#ifndef SERVER_QUEUE_JOB_ROWS_H_
#define SERVER_QUEUE_JOB_ROWS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/db/database.h"
#include "server/queue/job.h"

namespace assay {

// A process that claims jobs.
struct Claimant {
  int64_t id = 0;
  // Whose jobs it takes: 0 for everybody's, or its own id.
  int64_t audience = 0;
  absl::Duration lease;
};

struct Arrival {
  // By the database's clock.
  int64_t time_us = 0;
  int64_t turn = 0;
};

// For a new job, by the jobs that have been committed.
absl::StatusOr<Arrival> NextArrival(Database& database, const Placement& placement);

// Returns its id, or 0 if the submission has just been given another job.
absl::StatusOr<int64_t> AddJob(Database& database, const Placement& placement,
                               const Arrival& arrival, int64_t submission_id, int64_t audience,
                               std::string_view rejudge_revision = "");

// Those of `languages` that have such a job waiting, the most urgent first. Each has a lane in the
// index, so that no claim has to step over jobs in languages that it lacks.
absl::StatusOr<std::vector<std::string>> WaitingLanes(Database& database, const Claimant& claimant,
                                                      std::span<const std::string> languages,
                                                      const JobFilter& filter);

// Claims the first in the lane that nobody else is claiming, if any.
absl::StatusOr<std::optional<Job>> TakeJob(Database& database, const Claimant& claimant,
                                           std::string_view language, const JobFilter& filter);

struct LockedJob {
  Job job;
  bool is_private = false;
};

// These two lock the job until the transaction ends. Whoever changes a queued submission does so
// first.
absl::StatusOr<std::optional<LockedJob>> LockJob(Database& database, int64_t id);
absl::StatusOr<std::optional<LockedJob>> LockJobOfSubmission(Database& database,
                                                             int64_t submission_id);

// Makes it wait again in its old place, with `job.failures`.
absl::Status FreeJob(Database& database, const Job& job);
absl::Status DeleteJob(Database& database, int64_t id);

absl::StatusOr<std::vector<JobCount>> CountJobs(Database& database);

}  // namespace assay

#endif  // SERVER_QUEUE_JOB_ROWS_H_
