#ifndef SERVER_SERVICE_JUDGE_H_
#define SERVER_SERVICE_JUDGE_H_

#include <optional>
#include <string_view>

#include "absl/base/call_once.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/problems/catalog.h"
#include "server/service/job_runner.h"
#include "server/store/jobs.h"
#include "server/store/store.h"
namespace assay {

// The methods of JudgeService that take programs through the queue. Thread-safe.
class Judge {
 public:
  Judge(Catalog& catalog, Toolchains& toolchains, Store& store, Jobs& jobs, Log& log)
      : catalog_(catalog), toolchains_(toolchains), store_(store), jobs_(jobs), log_(log) {}

  // Begins to work the queue off, as Create does too.
  void Start();

  absl::StatusOr<v1::Submission> Create(const v1::CreateSubmissionRequest& request,
                                        const StopToken& stop);
  // Returns the submission once it has ended, and until then sends all other events.
  absl::StatusOr<v1::Submission> Watch(std::string_view name,
                                       absl::FunctionRef<void(const v1::SubmissionEvent&)> send,
                                       const StopToken& stop);
  absl::StatusOr<v1::Submission> Cancel(std::string_view name) { return jobs_.Cancel(name); }

  absl::StatusOr<v1::RunProgramResponse> Run(const v1::RunProgramRequest& request,
                                             const StopToken& stop);

 private:
  Catalog& catalog_;
  Toolchains& toolchains_;
  Store& store_;
  Jobs& jobs_;
  Log& log_;
  absl::once_flag started_;
  std::optional<Periodic> sweeper_;
  std::optional<JobRunner> runner_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_JUDGE_H_
