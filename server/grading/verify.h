#ifndef SERVER_GRADING_VERIFY_H_
#define SERVER_GRADING_VERIFY_H_

#include "absl/functional/function_ref.h"
#include "assay/v1/problem_service.pb.h"
#include "server/problems/problem.h"

namespace assay {

// Checks that a problem agrees with itself, and reports all findings so far after each step. A
// fault of the problem is a finding; the only error is being stopped.
absl::Status Verify(Problem& problem, absl::FunctionRef<void(const v1::Verification&)> report,
                    const StopToken& stop);

}  // namespace assay

#endif  // SERVER_GRADING_VERIFY_H_
