// Reads what a checker or an interactor has decided, in each convention. An error is the fault of
// that program.

#ifndef SERVER_PROBLEMS_PACKAGE_RULINGS_H_
#define SERVER_PROBLEMS_PACKAGE_RULINGS_H_

#include "server/problems/jury.h"

namespace assay {

inline constexpr int kKattisAccepted = 42;
inline constexpr int kTestlibPoints = 7;

// `feedback` is what it left in its feedback folder.
absl::StatusOr<Ruling> ReadKattisRuling(const RunResult& run, Files feedback, const Case& test);

absl::StatusOr<Ruling> ReadTestlibRuling(const RunResult& run, const TestSettings& settings,
                                         bool points_are_percent);

// For a run that gave no ruling at all. Its ending then says more than this.
bool IsMissingRuling(const absl::Status& status);

}  // namespace assay

#endif  // SERVER_PROBLEMS_PACKAGE_RULINGS_H_
