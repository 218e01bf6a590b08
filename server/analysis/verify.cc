#include "server/analysis/verify.h"

#include <cstdint>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "server/analysis/verify_data.h"
#include "server/analysis/verify_solutions.h"
#include "server/status/status.h"
namespace assay {

absl::Status Verify(const Task& task, const HostTools& host,
                    const v1::VerifyProblemRequest& request,
                    absl::FunctionRef<void(const v1::Verification&)> report,
                    const StopToken& stop) {
  constexpr int kMaxSolutions = 1000;
  if (request.solutions_size() > kMaxSolutions) {
    return absl::InvalidArgumentError(absl::StrCat("there are ", request.solutions_size(),
                                                   " solutions; the limit is ", kMaxSolutions));
  }
  // On a host without isolation, it would pass with everything skipped.
  if (!task.solutions.empty() || !task.programs.AllButReferences().empty() ||
      !request.solutions().empty()) {
    RETURN_IF_ERROR(host.runner.CheckUsable());
  }
  v1::Verification verification;
  verification.set_problem(task.id());
  verification.set_problem_revision(task.revision());
  report(verification);

  bool failed = false;
  const auto add_check = [&](v1::Verification::Check check) {
    failed |= check.outcome() == v1::Verification::OUTCOME_FAILED;
    *verification.add_checks() = std::move(check);
    report(verification);
  };
  RunsBySolution timed;
  RETURN_IF_ERROR(VerifyData(task, host, timed, add_check, stop));

  absl::Mutex mutex;
  std::map<int64_t, v1::Verification::Solution> rows;
  const auto add_row = [&](int64_t place, v1::Verification::Solution row) {
    const absl::MutexLock lock(mutex);
    failed |= row.outcome() == v1::Verification::OUTCOME_FAILED;
    rows[place] = std::move(row);
    verification.clear_solutions();
    for (const auto& [key, known] : rows) *verification.add_solutions() = known;
    report(verification);
  };
  RETURN_IF_ERROR(VerifySolutions(task, host, request, timed, add_row, stop));

  verification.set_outcome(failed ? v1::Verification::OUTCOME_FAILED
                                  : v1::Verification::OUTCOME_PASSED);
  report(verification);
  return absl::OkStatus();
}

}  // namespace assay
