#ifndef SERVER_ANALYSIS_VERIFY_DATA_H_
#define SERVER_ANALYSIS_VERIFY_DATA_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "assay/v1/problem_service.pb.h"
#include "server/judging/time_limit.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/task/task.h"
namespace assay {

// FAILED_PRECONDITION means that something could not be tried.
v1::Verification::Outcome OutcomeOf(const absl::Status& status);

// Checks a problem's inputs, answers, checker and generator, and reports each finding. The only
// errors are the host's. If it derives the time limit, `timed` gets the runs.
absl::Status VerifyData(const Task& task, const HostTools& host, RunsBySolution& timed,
                        absl::FunctionRef<void(v1::Verification::Check)> report,
                        const StopToken& stop);

}  // namespace assay

#endif  // SERVER_ANALYSIS_VERIFY_DATA_H_
