#ifndef SERVER_SERVICE_CHALLENGER_H_
#define SERVER_SERVICE_CHALLENGER_H_

#include <atomic>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/problems/catalog.h"
#include "server/problems/problem.h"
#include "server/store/store.h"
#include "server/store/uploads.h"
#include "server/stress/arena.h"
#include "server/stress/stress.h"
namespace assay {

// The methods of JudgeService that put programs to new tests. Thread-safe.
class Challenger {
 public:
  Challenger(Catalog& catalog, Toolchains& toolchains, Store& store, const Uploads& uploads);

  absl::Status Stress(const v1::StressRequest& request,
                      absl::FunctionRef<void(const v1::StressEvent&)> send, const StopToken& stop);
  absl::StatusOr<v1::HackResponse> Hack(const v1::HackRequest& request, const StopToken& stop);
  absl::Status Rejudge(const v1::RejudgeRequest& request,
                       absl::FunctionRef<void(const v1::Rejudgement&)> send, const StopToken& stop);

 private:
  absl::StatusOr<v1::Submission> JudgeAgain(Problem& problem, std::string_view name,
                                            const StopToken& stop);

  Catalog& catalog_;
  Toolchains& toolchains_;
  Store& store_;
  const Uploads& uploads_;
  Turns turns_;
  std::atomic<int> stress_runs_ = 0;
};

}  // namespace assay

#endif  // SERVER_SERVICE_CHALLENGER_H_
