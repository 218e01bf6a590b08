#ifndef SERVER_SERVICE_JUDGE_H_
#define SERVER_SERVICE_JUDGE_H_

#include <functional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/judge_service.pb.h"
#include "server/service/caller.h"
#include "server/service/errands.h"
#include "server/service/revisions.h"
#include "server/store/jobs.h"

namespace assay {

// The methods of JudgeService that a contestant's submission goes through. Thread-safe.
class Judge {
 public:
  Judge(Catalog& catalog, Toolchains& toolchains, Store& store, Jobs& jobs, Revisions& revisions,
        Errands& errands)
      : catalog_(catalog),
        toolchains_(toolchains),
        store_(store),
        jobs_(jobs),
        revisions_(revisions),
        errands_(errands) {}

  absl::StatusOr<v1::Submission> Create(const v1::CreateSubmissionRequest& request,
                                        const Caller& caller, const StopToken& stop);

  // Returns the submission once it has ended, and until then sends all other events.
  absl::StatusOr<v1::Submission> Watch(std::string_view name, const Caller& caller,
                                       absl::FunctionRef<void(const v1::SubmissionEvent&)> send,
                                       const StopToken& stop);

  absl::StatusOr<v1::Submission> Cancel(std::string_view name, const Caller& caller);

  absl::StatusOr<v1::RunProgramResponse> Run(const v1::RunProgramRequest& request,
                                             const Caller& caller, const StopToken& stop);

 private:
  absl::StatusOr<v1::Submission> Get(std::string_view name, const Caller& caller);

  Catalog& catalog_;
  Toolchains& toolchains_;
  Store& store_;
  Jobs& jobs_;
  Revisions& revisions_;
  Errands& errands_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_JUDGE_H_
