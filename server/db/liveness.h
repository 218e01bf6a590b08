#ifndef SERVER_DB_LIVENESS_H_
#define SERVER_DB_LIVENESS_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/time/time.h"
#include "server/db/database.h"
#include "server/os/file.h"

namespace assay {

// How the processes that share a queue know which of them still hold their jobs. Each has its own.
class Liveness {
 public:
  virtual ~Liveness() = default;

  // This process's number in the table of jobs. Positive, and never used again.
  int64_t id() const { return id_; }

  // Whether the claim still stands. If so, it is renewed, and stays until the transaction ends.
  virtual absl::StatusOr<bool> Hold(Database& database, int64_t job_id, int64_t attempt) const = 0;

  // The jobs whose holder, or only possible holder, is dead or silent. They stay locked until the
  // transaction ends. For one thread at a time, like the next method.
  virtual absl::StatusOr<std::vector<int64_t>> FindLostJobs(Database& database) const = 0;

  // Says that the database could not be reached just now.
  virtual void NoteOutage() {}
  // Whether that was so recent that others have had no time to show signs of life.
  virtual bool IsJustAfterOutage() const { return false; }

 private:
  static int64_t RandomId();

  const int64_t id_ = RandomId();
};

// For the processes of one machine. Each locks one byte of `file`, and the kernel lets go of that
// however the process ends, so there is nothing to time out.
absl::StatusOr<std::unique_ptr<Liveness>> MakeLockLiveness(const Path& file);

// For PostgreSQL. A claim lasts for `lease` after it was last renewed.
std::unique_ptr<Liveness> MakeLeaseLiveness(absl::Duration lease);

}  // namespace assay

#endif  // SERVER_DB_LIVENESS_H_
