#include "server/task/jury.h"

#include <utility>

namespace assay {

absl::StatusOr<CheckedRun> ConcludeInteraction(
    RunResult program, bool interactor_decided,
    absl::FunctionRef<absl::StatusOr<CheckResult>()> read_result) {
  CheckedRun checked = {.run = std::move(program)};
  // An interactor that only noticed the program's failure has nothing to add to it.
  if (!interactor_decided && !checked.run.succeeded()) return checked;
  ASSIGN_OR_RETURN(CheckResult result, read_result());
  checked.was_rejected_first = interactor_decided && !Passes(result.verdict);
  if (checked.run.succeeded() || !Passes(result.verdict)) checked.check = std::move(result);
  return checked;
}

}  // namespace assay
