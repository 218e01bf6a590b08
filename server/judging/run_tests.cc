#include "server/judging/run_tests.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "server/judging/lookahead.h"
#include "server/judging/sample_run.h"
#include "server/judging/score.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

// Keeps a record with thousands of failing tests small.
constexpr int kFailuresWithStderr = 3;

void KeepLonger(const google::protobuf::Duration& candidate, google::protobuf::Duration& longest) {
  if (FromProto(candidate) > FromProto(longest)) longest = candidate;
}

v1::TestResult Accepted() {
  v1::TestResult result;
  result.set_verdict(v1::VERDICT_ACCEPTED);
  return result;
}

// An invalid input is no fair test, so no program fails on it.
v1::TestResult PassOver(const absl::Status& invalid, v1::Submission& submission) {
  submission.mutable_program()->add_invalid_tests(Printable(invalid.message()));
  return Accepted();
}

void RecordScore(const Score& score, const std::map<int, v1::TestResult>& results,
                 v1::Submission& submission) {
  submission.set_state(v1::Submission::STATE_DONE);
  submission.set_verdict(score.verdict);
  if (score.points) submission.set_score(*score.points);
  submission.mutable_program()->mutable_groups()->Add(score.groups.begin(), score.groups.end());
  if (!score.blamed) return;
  const v1::TestResult& blamed = results.at(*score.blamed);
  submission.set_reason(
      absl::StrCat("test ", blamed.name(), blamed.reason().empty() ? "" : ": ", blamed.reason()));
  if (blamed.has_difference()) *submission.mutable_difference() = blamed.difference();
}

// The result has no outputs, since many may wait to be asked for.
absl::StatusOr<TestRun> LoadAndRun(const Task& task, const TestSubject& subject, int index,
                                   bool is_beside_others, const StopToken& stop) {
  ASSIGN_OR_RETURN(const Case test, LoadTestUnlessInvalid(task, index, stop));
  ASSIGN_OR_RETURN(TestRun run,
                   BlameProblem("test " + task.description.tests(index),
                                is_beside_others ? subject.RunBesideOthers(task, test, stop)
                                                 : subject.RunTest(task, test, stop)));
  if (task.tests[index].is_sample) {
    ASSIGN_OR_RETURN(*run.result.mutable_sample(),
                     BlameHost("cannot read a sample",
                               DescribeSampleRun(task, task.tests[index], test, run.output, stop)));
  }
  return TestRun{.result = std::move(run.result), .feedback = std::move(run.feedback)};
}

Lookahead LookaheadFor(const Task& task, const TestSubject& subject, SpareSlots& spare,
                       const StopToken& stop) {
  std::vector<absl::Duration> patience;
  patience.reserve(task.tests.size());
  for (const Test& test : task.tests) {
    patience.push_back(test.duplicate_of ? absl::ZeroDuration() : subject.TimeBesideOthers(test));
  }
  return {std::bind_front(LoadAndRun, std::cref(task), std::cref(subject)), std::move(patience),
          spare, stop};
}

}  // namespace

void AddExecution(const v1::Execution& execution, v1::ProgramResult& program) {
  KeepLonger(execution.cpu_time(), *program.mutable_cpu_time());
  if (FromProto(execution.scaled_cpu_time()) >= FromProto(program.scaled_cpu_time())) {
    *program.mutable_scaled_cpu_time() = execution.scaled_cpu_time();
    program.set_time_factor(execution.time_factor());
  }
  if (execution.time_uncertain()) program.set_time_uncertain(true);
  program.set_peak_memory_bytes(
      std::max(program.peak_memory_bytes(), execution.peak_memory_bytes()));
}

void AddTestResult(const v1::TestResult& result, v1::Submission& submission) {
  v1::ProgramResult& program = *submission.mutable_program();
  *program.add_tests() = result;
  if (result.has_execution()) AddExecution(result.execution(), program);
  if (result.has_check_time()) KeepLonger(result.check_time(), *submission.mutable_check_time());
  if (result.has_reference_time()) {
    KeepLonger(result.reference_time(), *submission.mutable_reference_time());
  }
}

absl::Status RunTests(const Task& task, const TestSubject& subject, const TestPolicy& policy,
                      v1::Submission& submission, const StopToken& stop) {
  // With nothing to fail, anything would be accepted.
  if (task.description.tests().empty()) {
    return ProblemError(task.id() + " has no tests");
  }
  std::map<int, v1::TestResult> results;
  std::map<int, int> ran_among_duplicates;
  int failures = 0;
  int timeouts = 0;
  int shown_samples = 0;
  SpareSlots none(0);
  Lookahead lookahead =
      LookaheadFor(task, subject, policy.spare_slots == nullptr ? none : *policy.spare_slots, stop);

  const auto run_once = [&](int index) -> absl::StatusOr<v1::TestResult> {
    // Equal tests may be given different answers.
    const int original =
        task.description.output_only() ? index : task.tests[index].duplicate_of.value_or(index);
    const int ran = ran_among_duplicates.try_emplace(original, index).first->second;
    const bool is_shown = task.tests[index].is_sample && shown_samples++ < kMaxShownSamples;
    // A checker's points may depend on what the test is worth in its group.
    if (ran != index && !results[ran].has_score() && !policy.got_feedback && !is_shown) {
      v1::TestResult same = results[ran];
      same.clear_sample();
      return same;
    }
    ASSIGN_OR_RETURN(TestRun run, lookahead.Get(index));
    timeouts += run.result.verdict() == v1::VERDICT_TIME_LIMIT_EXCEEDED ? 1 : 0;
    if (policy.got_feedback && !run.feedback.empty()) policy.got_feedback(index, run.feedback);
    if (!is_shown) run.result.clear_sample();
    return std::move(run.result);
  };
  const auto run = [&](int index) -> absl::StatusOr<v1::TestResult> {
    if (const auto known = results.find(index); known != results.end()) return known->second;
    if (subject.LeavesOut(task.tests[index])) return Accepted();
    absl::StatusOr<v1::TestResult> outcome = run_once(index);
    if (absl::IsInvalidArgument(outcome.status())) return PassOver(outcome.status(), submission);
    ASSIGN_OR_RETURN(v1::TestResult result, std::move(outcome));
    result.set_name(task.description.tests(index));
    if (!result.has_sample() && (Passes(result.verdict()) || ++failures > kFailuresWithStderr)) {
      if (result.has_execution()) result.mutable_execution()->clear_stderr();
      result.clear_transcript();
    }
    AddTestResult(result, submission);
    if (policy.tested) policy.tested(index, result);
    return results[index] = std::move(result);
  };
  const auto wants_more = [&] { return timeouts < policy.go_on_until_timeouts; };

  ASSIGN_OR_RETURN(const Score score, ScoreTests(task, run, wants_more, stop));
  for (int index = 0; policy.also_needs && index < std::ssize(task.tests); ++index) {
    if (!results.contains(index) && policy.also_needs(index)) RETURN_IF_ERROR(run(index).status());
  }
  if (results.empty()) return ProblemError(task.id() + " has no valid tests");
  RecordScore(score, results, submission);
  return absl::OkStatus();
}

}  // namespace assay
