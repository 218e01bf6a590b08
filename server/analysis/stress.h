#ifndef SERVER_ANALYSIS_STRESS_H_
#define SERVER_ANALYSIS_STRESS_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/analysis/input_runner.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/task/task.h"
namespace assay {

// The work of the methods Stress and Hack. A submission has no id or labels yet.

// Calls `report` at most ten times a second, from one thread at a time.
absl::StatusOr<v1::Submission> Stress(
    const Task& task, const HostTools& host, Permits& permits, const v1::StressRequest& request,
    absl::FunctionRef<void(const v1::StressEvent::Progress&)> report, const StopToken& stop);

absl::StatusOr<v1::HackResponse> Hack(const Task& task, const HostTools& host, Permits& permits,
                                      const v1::Program& program, std::string_view input,
                                      const StopToken& stop);

}  // namespace assay

#endif  // SERVER_ANALYSIS_STRESS_H_
