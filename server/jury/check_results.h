// Reads what a checker or an interactor has decided, in each convention. An error is the fault of
// that program.

#ifndef SERVER_JURY_CHECK_RESULTS_H_
#define SERVER_JURY_CHECK_RESULTS_H_

#include "server/task/task.h"

namespace assay {

inline constexpr int kKattisAccepted = 42;
inline constexpr int kTestlibPoints = 7;

// The run's work files are its feedback folder.
absl::StatusOr<CheckResult> ReadKattisResult(const RunResult& run, const Case& test);

absl::StatusOr<CheckResult> ReadTestlibResult(const RunResult& run, const TestSettings& settings,
                                              bool points_are_percent);

// Whether the error only says that the run gave no result, which its ending explains better.
bool IsMissingResult(const absl::Status& status);

}  // namespace assay

#endif  // SERVER_JURY_CHECK_RESULTS_H_
