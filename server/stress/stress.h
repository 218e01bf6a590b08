#ifndef SERVER_STRESS_STRESS_H_
#define SERVER_STRESS_STRESS_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/problems/problem.h"
#include "server/stress/arena.h"
namespace assay {

// The work of the methods Stress and Hack. The results have nothing of the caller or the store.

// Calls `report` at most ten times a second, from one thread at a time.
absl::StatusOr<v1::Submission> Stress(
    Problem& problem, Toolchains& toolchains, Turns& turns, const v1::StressRequest& request,
    absl::FunctionRef<void(const v1::StressEvent::Progress&)> report, const StopToken& stop);

absl::StatusOr<v1::HackResponse> Hack(Problem& problem, Toolchains& toolchains, Turns& turns,
                                      const v1::Program& program, std::string_view input,
                                      const StopToken& stop);

}  // namespace assay

#endif  // SERVER_STRESS_STRESS_H_
