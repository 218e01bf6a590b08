#ifndef SERVER_SERVICE_EXPORT_PROBLEM_H_
#define SERVER_SERVICE_EXPORT_PROBLEM_H_

#include "assay/v1/problem_service.pb.h"
#include "server/service/call.h"
#include "server/service/parts.h"

namespace assay {

// The method ExportProblem. It waits while the caller lags, and does not finish the call.
absl::Status ExportProblem(const v1::ExportProblemRequest& request, Call& call,
                           const ServiceParts& parts);

}  // namespace assay

#endif  // SERVER_SERVICE_EXPORT_PROBLEM_H_
