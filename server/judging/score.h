#ifndef SERVER_JUDGING_SCORE_H_
#define SERVER_JUDGING_SCORE_H_

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "assay/v1/submission.pb.h"
#include "server/os/stop_token.h"
#include "server/task/task.h"
namespace assay {

// A program's result over all its tests.
struct Score {
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
  // Unset if neither the problem nor its checker gives points.
  std::optional<double> points;
  std::vector<v1::GroupResult> groups;
  // The test to name as the reason, by position, if any was not accepted.
  std::optional<int> blamed;
};

// Walks the problem's groups, and calls `run` for each test that bears on the result. Other tests
// run too while `wants_more` says so, which changes nothing. A test of several subtasks is
// asked for in each.
absl::StatusOr<Score> ScoreTests(const Task& task,
                                 absl::FunctionRef<absl::StatusOr<v1::TestResult>(int)> run,
                                 absl::FunctionRef<bool()> wants_more, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_JUDGING_SCORE_H_
