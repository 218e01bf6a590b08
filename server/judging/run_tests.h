#ifndef SERVER_JUDGING_RUN_TESTS_H_
#define SERVER_JUDGING_RUN_TESTS_H_

#include <functional>
#include <limits>
#include <string_view>

#include "absl/status/status.h"
#include "assay/v1/submission.pb.h"
#include "server/judging/test_runner.h"
#include "server/os/spare_slots.h"
#include "server/os/stop_token.h"
#include "server/task/task.h"

namespace assay {

struct TestPolicy {
  // Tests that cannot change the result run too, until this many have timed out.
  int go_on_until_timeouts = 0;
  // If set, tests run side by side in these. The functions below are still called in order.
  SpareSlots* spare_slots = nullptr;
  // Called with each result, and the test's position.
  std::function<void(int, const v1::TestResult&)> tested;

  // Called before that with the checker's whole feedback, if there is any.
  std::function<void(int, std::string_view)> got_feedback;
  // Asked in the end about each test that has not run, in order. If it says so, the test runs too.
  std::function<bool(int)> also_needs;

  static constexpr int kUnlimited = std::numeric_limits<int>::max();
};

// Tries a program or answers on a problem's tests, and puts the results and the verdict into
// `submission`.
absl::Status RunTests(const Task& task, const TestSubject& subject, const TestPolicy& policy,
                      v1::Submission& submission, const StopToken& stop);

// Updates a program's maximum times and memory.
void AddExecution(const v1::Execution& execution, v1::ProgramResult& program);

// Adds a test's result to a submission, and updates its maximum times and memory.
void AddTestResult(const v1::TestResult& result, v1::Submission& submission);

}  // namespace assay

#endif  // SERVER_JUDGING_RUN_TESTS_H_
