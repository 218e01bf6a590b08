#ifndef SERVER_QUEUE_REJUDGE_ROWS_H_
#define SERVER_QUEUE_REJUDGE_ROWS_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "server/db/database.h"
#include "server/queue/job.h"
#include "server/queue/job_rows.h"

namespace assay {

// A stored program, to be judged on a revision.
struct RejudgeOrder {
  int64_t submission_id = 0;
  // Empty for the one that it has, or that an earlier order is about to give it.
  std::string revision;
};

enum class Requeued {
  // It has ended, and has a job of this process now.
  kAdded,
  // It has ended, and had such a job already, which is now for this revision.
  kJoined,
  // It has not ended. If it had another revision, it starts anew.
  kUnfinished,
  kPruned,
  // It has been deleted, or is damaged.
  kGone,
};

// Must be inside a transaction. `arrive` is asked only if a job is added.
absl::StatusOr<Requeued> Requeue(Database& database, const RejudgeOrder& order, Placement placement,
                                 absl::FunctionRef<absl::StatusOr<Arrival>()> arrive,
                                 int64_t audience);

}  // namespace assay

#endif  // SERVER_QUEUE_REJUDGE_ROWS_H_
