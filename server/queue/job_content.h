// A job's request and reply. A submission has them in its record, and a call in the table
// `errands`. Only this file tells the two apart.

#ifndef SERVER_QUEUE_JOB_CONTENT_H_
#define SERVER_QUEUE_JOB_CONTENT_H_

#include <string_view>

#include "server/db/database.h"
#include "server/queue/job.h"

namespace assay {

absl::StatusOr<JobRequest> ReadRequest(Database& database, const Job& job);
absl::StatusOr<JobState> ReadState(Database& database, JobKey key);

// The rest must be inside a transaction that has locked the job.

// Stores progress or a result. A result removes the job.
absl::Status WriteReply(Database& database, const Job& job, const JobReply& reply, bool is_last);

// Ends a job without a result. A submission gets `state`, and the error's message as its reason,
// unless it was being rejudged.
absl::Status EndJob(Database& database, const Job& job, v1::Submission::State state,
                    const absl::Status& error);

// Has a submission forget what an earlier attempt found. With a `revision`, it is pinned to that.
absl::Status ResetProgress(Database& database, const Job& job, v1::Submission::State state,
                           std::string_view revision = "");

}  // namespace assay

#endif  // SERVER_QUEUE_JOB_CONTENT_H_
