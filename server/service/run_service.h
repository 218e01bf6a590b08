#ifndef SERVER_SERVICE_RUN_SERVICE_H_
#define SERVER_SERVICE_RUN_SERVICE_H_

#include <atomic>

#include "assay/v1/judge_service.pb.h"
#include "assay/v1/problem_service.pb.h"
#include "server/service/call.h"
#include "server/service/parts.h"

namespace assay {

// PERMISSION_DENIED if the run may take more than the caller's role allows.
absl::Status CheckRunAllowed(const Caller& caller, const v1::RunProgramRequest& request);

// The methods whose caller waits for one job. Each returns once that is queued, and unless it
// fails, finishes the call when the job ends. The request must live as long as the call.
// Thread-safe.
class RunService {
 public:
  explicit RunService(const ServiceParts& parts) : parts_(parts) {}

  absl::Status Run(const v1::RunProgramRequest& request, const CallPtr& call) const;
  absl::Status Hack(const v1::HackRequest& request, const CallPtr& call) const;
  absl::Status Verify(const v1::VerifyProblemRequest& request, const CallPtr& call) const;
  absl::Status Stress(const v1::StressRequest& request, const CallPtr& call) const;

 private:
  absl::StatusOr<v1::StressEvent> RecordStress(const v1::StressRequest& request,
                                               const Caller& caller,
                                               const absl::StatusOr<JobReply>& reply) const;

  const ServiceParts parts_;
  mutable std::atomic<int> stress_runs_ = 0;
};

}  // namespace assay

#endif  // SERVER_SERVICE_RUN_SERVICE_H_
