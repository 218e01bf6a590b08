#ifndef SERVER_SERVICE_HARDEN_SERVICE_H_
#define SERVER_SERVICE_HARDEN_SERVICE_H_

#include <atomic>

#include "assay/v1/problem_service.pb.h"
#include "server/service/call.h"
#include "server/service/parts.h"

namespace assay {

// The method HardenProblem. It is like those of RunService.
class HardenService {
 public:
  explicit HardenService(const ServiceParts& parts) : parts_(parts) {}

  absl::Status Harden(const v1::HardenProblemRequest& request, const CallPtr& call) const;

 private:
  // Adds the report's tests, and notes their names and the new revision in it.
  absl::Status Apply(v1::Hardening& report, const StopToken& stop) const;

  const ServiceParts parts_;
  mutable std::atomic<int> runs_ = 0;
};

}  // namespace assay

#endif  // SERVER_SERVICE_HARDEN_SERVICE_H_
