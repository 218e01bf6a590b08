#ifndef SERVER_ANALYSIS_EXPECTATIONS_H_
#define SERVER_ANALYSIS_EXPECTATIONS_H_

#include <span>
#include <string>

#include "assay/v1/submission.pb.h"
#include "server/task/solution.h"
namespace assay {

// How a judged solution differs from what is expected of it, or "" if it does not. `tests` has a
// place for each of the problem's tests, which is empty if that test did not run.
std::string FindMismatch(const Expectation& expected, const v1::Submission& judged,
                         std::span<const v1::TestResult> tests);

}  // namespace assay

#endif  // SERVER_ANALYSIS_EXPECTATIONS_H_
