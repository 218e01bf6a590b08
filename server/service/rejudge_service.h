#ifndef SERVER_SERVICE_REJUDGE_SERVICE_H_
#define SERVER_SERVICE_REJUDGE_SERVICE_H_

#include "assay/v1/judge_service.pb.h"
#include "server/service/call.h"
#include "server/service/parts.h"

namespace assay {

// The method Rejudge. It returns once all programs are queued and all outputs are graded, even if
// the caller has left. Unless it fails, it finishes the call when the programs have their results.
absl::Status Rejudge(const v1::RejudgeRequest& request, const CallPtr& call,
                     const ServiceParts& parts);

}  // namespace assay

#endif  // SERVER_SERVICE_REJUDGE_SERVICE_H_
