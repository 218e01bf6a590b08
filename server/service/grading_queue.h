#ifndef SERVER_SERVICE_GRADING_QUEUE_H_
#define SERVER_SERVICE_GRADING_QUEUE_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "assay/v1/grader_service.pb.h"
#include "server/task/jury.h"

namespace assay {

struct GradingRequest {
  const v1::GradeOutputRequest* message = nullptr;
  std::string_view caller;
};

// The bounded queue of grading calls, and the threads that work it off.
//
// Calls wait in one lane for each problem. A lane gets only some of the threads, so a plugin that
// hangs holds up no other, and a thread takes all that waits in a lane at once. Under load, many
// calls thus share one plugin message and one commit, and a lone call waits for nothing.
class GradingQueue {
 public:
  using Requests = std::vector<GradingRequest>;
  using GradeFunction = std::function<Results<v1::Submission>(const Requests&, const StopToken&)>;

  struct Options {
    int threads = 8;
    int threads_per_lane = 2;
    int max_waiting_calls = 4096;
  };

  struct Call {
    // Must stay valid until `done`.
    Requests requests;
    StopToken stop;
    // Called once, on another thread, with a result for each request.
    std::function<void(std::span<absl::StatusOr<v1::Submission>>)> done;
  };

  GradingQueue(const Options& options, GradeFunction grade);
  // Finishes the calls that wait.
  ~GradingQueue();

  // After an error, `done` is not called.
  absl::Status Push(Call call);

  int waiting_calls();

 private:
  struct Waiting {
    Call call;
    int64_t bytes;
    uint64_t ticket;
  };
  struct Lane {
    std::deque<Waiting> waiting;
    int working = 0;
  };
  using Lanes = std::map<std::string, Lane>;

  void Work();
  // The lane with a free thread whose first call has waited longest.
  Lanes::iterator NextLane() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::vector<Call> TakeGroup(Lane& lane) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void GradeGroup(std::vector<Call> group) const;

  const Options options_;
  const GradeFunction grade_;
  absl::Mutex mutex_;
  absl::CondVar has_work_;
  Lanes lanes_ ABSL_GUARDED_BY(mutex_);
  int waiting_calls_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t waiting_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t next_ticket_ ABSL_GUARDED_BY(mutex_) = 0;
  bool ending_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::jthread> threads_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace assay

#endif  // SERVER_SERVICE_GRADING_QUEUE_H_
