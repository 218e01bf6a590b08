#ifndef SERVER_GRADING_RUN_TESTS_H_
#define SERVER_GRADING_RUN_TESTS_H_

#include <functional>
#include <limits>

#include "absl/status/status.h"
#include "assay/v1/submission.pb.h"
#include "server/grading/contender.h"
#include "server/os/stop_token.h"
#include "server/problems/problem.h"

namespace assay {

struct TestPolicy {
  // Tests that cannot change the result run too, until so many have timed out.
  int go_on_until_timeouts = 0;
  // Told of each result, with the test's position.
  std::function<void(int, const v1::TestResult&)> tested;

  static constexpr int kNever = std::numeric_limits<int>::max();
};

// Runs a program on a problem's tests, and puts the results and the verdict into `submission`.
absl::Status RunTests(Problem& problem, const Contender& contender, const TestPolicy& policy,
                      v1::Submission& submission, const StopToken& stop);

// Adds a test's result to a submission, whose figures are those of its costliest tests.
void AddTestResult(const v1::TestResult& result, v1::Submission& submission);

}  // namespace assay

#endif  // SERVER_GRADING_RUN_TESTS_H_
