#ifndef SERVER_SERVICE_CHALLENGER_H_
#define SERVER_SERVICE_CHALLENGER_H_

#include <atomic>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "assay/v1/judge_service.pb.h"
#include "server/metrics/metrics.h"
#include "server/service/caller.h"
#include "server/service/errands.h"
#include "server/store/store.h"
#include "server/store/uploads.h"

namespace assay {

// The methods of JudgeService that put programs to new tests. Thread-safe.
class Challenger {
 public:
  Challenger(Catalog& catalog, Errands& errands, Store& store, const Uploads& uploads,
             Metrics& metrics)
      : catalog_(catalog), errands_(errands), store_(store), uploads_(uploads), metrics_(metrics) {}

  absl::Status Stress(const v1::StressRequest& request, const Caller& caller,
                      absl::FunctionRef<void(const v1::StressEvent&)> send, const StopToken& stop);

  absl::StatusOr<v1::HackResponse> Hack(const v1::HackRequest& request, const Caller& caller,
                                        const StopToken& stop);

  absl::Status Rejudge(const v1::RejudgeRequest& request, const Caller& caller,
                       absl::FunctionRef<void(const v1::Rejudgement&)> send, const StopToken& stop);

 private:
  absl::StatusOr<v1::Submission> GetWithPayload(std::string_view name);
  absl::StatusOr<v1::Submission> JudgeAgain(Problem& problem, std::string_view name,
                                            const Caller& caller, const StopToken& stop);

  absl::StatusOr<v1::Submission> Replace(const Problem& problem, std::string_view name,
                                         v1::Submission result, const StopToken& stop);

  Catalog& catalog_;
  Errands& errands_;
  Store& store_;
  const Uploads& uploads_;
  Metrics& metrics_;
  std::atomic<int> stress_runs_ = 0;
  // Outputs are graded again here, not in the queue, and so one at a time.
  absl::Mutex regrading_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_CHALLENGER_H_
