#ifndef SERVER_GRADING_VERIFY_SOLUTIONS_H_
#define SERVER_GRADING_VERIFY_SOLUTIONS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "assay/v1/problem_service.pb.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/problems/jury.h"
#include "server/problems/problem.h"
namespace assay {

// Judges the problem's labelled solutions and the request's, side by side. Reports each with its
// place in the list, from any thread. The only error is being stopped.
absl::Status VerifySolutions(Problem& problem, Toolchains& toolchains,
                             const v1::VerifyProblemRequest& request,
                             absl::FunctionRef<void(int64_t, v1::Verification::Solution)> report,
                             const StopToken& stop);

}  // namespace assay

#endif  // SERVER_GRADING_VERIFY_SOLUTIONS_H_
