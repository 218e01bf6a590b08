#ifndef SERVER_ANALYSIS_VERIFY_H_
#define SERVER_ANALYSIS_VERIFY_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "assay/v1/problem_service.pb.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/task/task.h"
namespace assay {

// Checks that a problem agrees with itself, and reports all findings so far after each step. A
// fault of the problem is a finding, not an error.
absl::Status Verify(const Task& task, const HostTools& host,
                    const v1::VerifyProblemRequest& request,
                    absl::FunctionRef<void(const v1::Verification&)> report, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_ANALYSIS_VERIFY_H_
