#ifndef SERVER_ANALYSIS_VERIFY_SOLUTIONS_H_
#define SERVER_ANALYSIS_VERIFY_SOLUTIONS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "assay/v1/problem_service.pb.h"
#include "server/judging/time_limit.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/task/task.h"
namespace assay {

// Judges the problem's labelled solutions and the request's, side by side. Reports each with its
// place in the list, from any thread. The only errors are the host's. The runs in `timed` are not
// made again.
absl::Status VerifySolutions(const Task& task, const HostTools& host,
                             const v1::VerifyProblemRequest& request, const RunsBySolution& timed,
                             absl::FunctionRef<void(int64_t, v1::Verification::Solution)> report,
                             const StopToken& stop);

}  // namespace assay

#endif  // SERVER_ANALYSIS_VERIFY_SOLUTIONS_H_
