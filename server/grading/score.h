#ifndef SERVER_GRADING_SCORE_H_
#define SERVER_GRADING_SCORE_H_

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "assay/v1/submission.pb.h"
#include "server/os/stop_token.h"
#include "server/problems/problem.h"
namespace assay {

// What all of a program's tests come to.
struct Score {
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
  // Unset if neither the problem nor its checker gives points.
  std::optional<double> points;
  std::vector<v1::GroupResult> groups;
  // The test to name as the reason, by position, if one fell short.
  std::optional<int> blamed;
};

// Walks the problem's groups, and calls `run` for each test that bears on the result. Other tests
// run too while `wants_more` says so, which changes nothing.
absl::StatusOr<Score> ScoreTests(Problem& problem,
                                 absl::FunctionRef<absl::StatusOr<v1::TestResult>(int)> run,
                                 absl::FunctionRef<bool()> wants_more, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_GRADING_SCORE_H_
