#include "server/analysis/time_margins.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "server/status/status.h"
#include "server/wire/time.h"

namespace assay {

std::string FindMissedFastMargin(const Task& task, const Solution& solution, absl::Duration limit,
                                 std::span<const TestOutcome> tests) {
  const double factor = task.time_rules.fast_factor;
  for (const int index : solution.fast_tests) {
    const absl::Duration time = FromProto(tests[index].result.execution().scaled_cpu_time());
    if (time * factor <= limit) continue;
    return absl::StrFormat("it took %.3g s on %s, and the time limit should be %g times that",
                           absl::ToDoubleSeconds(time), task.tests[index].name, factor);
  }
  return "";
}

absl::StatusOr<std::string> FindMissedSlowMargin(const Task& task, const Solution& solution,
                                                 const TestRunner& patient,
                                                 std::span<const TestOutcome> tests,
                                                 const StopToken& stop) {
  for (const std::vector<int>& slow : solution.slow_tests) {
    absl::Duration slowest;
    bool timed_out = false;
    for (auto index = slow.begin(); index != slow.end() && !timed_out; ++index) {
      const v1::Verdict known = tests[*index].result.verdict();
      if (known != v1::VERDICT_TIME_LIMIT_EXCEEDED && known != v1::VERDICT_UNSPECIFIED) continue;
      ASSIGN_OR_RETURN(const Case test, LoadTest(task, *index, stop));
      ASSIGN_OR_RETURN(const TestRun run, patient.RunTest(task, test, stop));
      timed_out = run.result.verdict() == v1::VERDICT_TIME_LIMIT_EXCEEDED;
      slowest = std::max(slowest, FromProto(run.result.execution().scaled_cpu_time()));
    }
    if (timed_out) continue;
    return absl::StrFormat("it took at most %.3g s, and should need %g times the time limit",
                           absl::ToDoubleSeconds(slowest), task.time_rules.slow_factor);
  }
  return "";
}

}  // namespace assay
