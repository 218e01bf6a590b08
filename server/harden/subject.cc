#include "server/harden/subject.h"

#include <algorithm>
#include <utility>

#include "server/wire/time.h"

namespace assay {

TestRunner RunnerForSearch(const Subject& subject, const Case& test) {
  constexpr double kClearlyOver = 1.5;
  if (subject.role != Subject::Role::kMutant) return subject.runner->WithTimeFactor(kClearlyOver);
  const absl::Duration usual =
      std::max(subject.slowest, test.reference_time.value_or(absl::ZeroDuration()));
  return subject.runner->WithTimeFactor(std::min(
      kClearlyOver, absl::FDivDuration((5 * usual) + absl::Milliseconds(100), subject.time_limit)));
}

absl::StatusOr<std::optional<InputResult>> FindFailedTest(const HardenJob& job, Subject& subject) {
  const bool is_mutant = subject.role == Subject::Role::kMutant;
  for (const Case& test : job.tests) {
    ASSIGN_OR_RETURN(
        InputResult result,
        job.inputs.Run(is_mutant ? RunnerForSearch(subject, test) : *subject.runner, test));
    if (result.failed()) return result;
    if (!is_mutant)
      subject.slowest =
          std::max(subject.slowest, FromProto(result.run.result.execution().scaled_cpu_time()));
  }
  return std::nullopt;
}

bool TimedOut(const InputResult& result) {
  return result.run.result.verdict() == v1::VERDICT_TIME_LIMIT_EXCEEDED;
}

}  // namespace assay
