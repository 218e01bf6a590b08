#include "server/analysis/stress.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <random>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "server/analysis/search.h"
#include "server/analysis/shrink.h"
#include "server/judging/judge_program.h"
#include "server/judging/run_tests.h"
#include "server/judging/test_runner.h"
#include "server/status/status.h"
#include "server/text/counted.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/wire/time.h"
namespace assay {
namespace {

using Progress = v1::StressEvent::Progress;

constexpr absl::Duration kUsualBudget = absl::Seconds(10);
constexpr absl::Duration kLongestBudget = absl::Hours(1);
constexpr absl::Duration kLeastShrinkingTime = absl::Seconds(20);

class Reporter {
 public:
  explicit Reporter(absl::FunctionRef<void(const Progress&)> report) : report_(report) {}

  void Begin(Progress::Phase phase) {
    progress_.set_phase(phase);
    Send();
  }
  void SetCount(int64_t inputs) {
    progress_.set_input_count(inputs);
    if (absl::Now() >= next_) Send();
  }
  void SetSize(int64_t bytes) {
    progress_.set_smallest_bytes(bytes);
    if (absl::Now() >= next_) Send();
  }

 private:
  void Send() {
    report_(progress_);
    next_ = absl::Now() + absl::Milliseconds(100);
  }

  absl::FunctionRef<void(const Progress&)> report_;
  Progress progress_;
  absl::Time next_;
};

// A quick program gets more runs, which is what shows one that fails only sometimes.
absl::Status Confirm(const InputRunner& inputs, const TestRunner& program,
                     const InputResult& result, v1::Counterexample& example) {
  const absl::Time end = absl::Now() + absl::Seconds(2);
  for (int runs = 1; runs <= 2 || (runs <= 20 && absl::Now() < end); ++runs) {
    ASSIGN_OR_RETURN(const InputResult again, inputs.Run(program, result.test));
    example.set_confirming_runs(runs);
    if (again.FailedLike(result)) example.set_confirmed_runs(example.confirmed_runs() + 1);
  }
  return absl::OkStatus();
}

absl::Status RecordOrigin(const FailingInput& failing, v1::Counterexample& example) {
  if (failing.recipe) {
    example.set_seed(failing.recipe->seed);
    example.set_size(failing.recipe->size);
  }
  example.set_test(failing.test);
  ASSIGN_OR_RETURN(const std::string input,
                   failing.result.test.input.Read(InputResult::kMaxInputBytes));
  example.set_original_bytes(std::ssize(input));
  example.set_original_lines(std::ranges::count(input, '\n'));
  return absl::OkStatus();
}

// Recording what a package's interactor says slows both sides, so it gets a run of its own.
void AddTranscript(const InputRunner& inputs, const TestRunner& program, InputResult& result) {
  if (!inputs.task().description.interactive() || !result.run.result.transcript().empty()) return;
  Case test = result.test;
  test.wants_transcript = true;
  const absl::StatusOr<InputResult> again = inputs.Run(program, std::move(test));
  if (again.ok() && again->FailedLike(result))
    result.run.result.set_transcript(again->run.result.transcript());
}

absl::Status RecordFailure(const InputRunner& inputs, const TestRunner& program, Shrunk shrunk,
                           v1::Submission& submission) {
  v1::Counterexample& example = *submission.mutable_stress()->mutable_counterexample();
  example.set_shrinking(shrunk.method);
  ASSIGN_OR_RETURN(*example.mutable_input(),
                   shrunk.result.test.input.Read(InputResult::kMaxInputBytes));
  RETURN_IF_ERROR(shrunk.result.RecordOutputs(example));
  // The counts show how far it got. What was found stands either way.
  Confirm(inputs, program, shrunk.result, example).IgnoreError();
  AddTranscript(inputs, program, shrunk.result);
  RETURN_IF_ERROR(inputs.stop().Check());

  v1::TestResult& result = shrunk.result.run.result;
  result.set_name("counterexample");
  AddTestResult(result, submission);
  submission.set_verdict(result.verdict());
  const bool is_steady = example.confirmed_runs() == example.confirming_runs();
  submission.set_reason(absl::StrCat(is_steady ? "" : "only sometimes: ", result.reason()));
  if (result.has_difference()) *submission.mutable_difference() = result.difference();
  return absl::OkStatus();
}

void RecordNoFailure(const Task& task, const SearchResult& search, v1::Submission& submission) {
  std::string reason = absl::StrCat("no failure in ", Counted(search.input_count, "input"));
  if (search.test_count == search.input_count) {
    reason = absl::StrCat("no failure in ", Counted(search.test_count, "fixed test"),
                          "; no new input was tried",
                          task.has_generator ? "" : ", because the problem has no generator");
  }
  if (search.unusable_count > 0) {
    absl::StrAppend(&reason, "; ", search.unusable_count, " more were unusable, the first because ",
                    Printable(search.unusable.message()));
  }
  submission.set_verdict(v1::VERDICT_NO_FAILURE_FOUND);
  submission.set_reason(reason);
}

}  // namespace

absl::StatusOr<v1::Submission> Stress(const Task& task, const HostTools& host, Permits& permits,
                                      const v1::StressRequest& request,
                                      absl::FunctionRef<void(const Progress&)> report,
                                      const StopToken& stop) {
  const absl::Duration budget = request.has_budget() ? FromProto(request.budget()) : kUsualBudget;
  if (budget <= absl::ZeroDuration() || budget > kLongestBudget) {
    return absl::InvalidArgumentError("the budget must be above zero, and at most an hour");
  }
  Reporter reporter(report);
  reporter.Begin(Progress::PHASE_COMPILING);
  v1::Submission submission;
  submission.mutable_stress()->set_seed(request.has_seed() ? request.seed()
                                                           : std::random_device()());
  ASSIGN_OR_RETURN(const std::optional<TestRunner> test_runner,
                   PrepareProgram(task, host, request.program(), submission, stop));
  if (!test_runner) return submission;
  // So that the budget goes to searching. What does not compile is reported when it is needed.
  CompileAll(task, task.programs.AllButReferences(), host, stop).IgnoreError();

  reporter.Begin(Progress::PHASE_SEARCHING);
  const InputRunner inputs(task, permits, stop);
  ASSIGN_OR_RETURN(const SearchResult search,
                   Search(inputs, *test_runner,
                          {.seed = submission.stress().seed(),
                           .budget = budget,
                           .threads = host.runner.slots(),
                           .counted = [&](int64_t count) { reporter.SetCount(count); }}));
  submission.set_state(v1::Submission::STATE_DONE);
  submission.mutable_stress()->set_input_count(search.input_count);
  if (!search.failing) {
    RecordNoFailure(task, search, submission);
    return submission;
  }

  reporter.SetSize(search.failing->result.test.input.Size());
  reporter.Begin(Progress::PHASE_SHRINKING);
  ASSIGN_OR_RETURN(Shrunk shrunk, Shrink(inputs, *test_runner, *search.failing,
                                         std::max(budget, kLeastShrinkingTime),
                                         [&](int64_t bytes) { reporter.SetSize(bytes); }));
  RETURN_IF_ERROR(
      RecordOrigin(*search.failing, *submission.mutable_stress()->mutable_counterexample()));
  RETURN_IF_ERROR(RecordFailure(inputs, *test_runner, std::move(shrunk), submission));
  return submission;
}

absl::StatusOr<v1::HackResponse> Hack(const Task& task, const HostTools& host, Permits& permits,
                                      const v1::Program& program, std::string_view input,
                                      const StopToken& stop) {
  RETURN_IF_ERROR(RequireValidator(task));
  v1::Submission prepared;
  ASSIGN_OR_RETURN(const std::optional<TestRunner> test_runner,
                   PrepareProgram(task, host, program, prepared, stop));
  if (!test_runner)
    return absl::FailedPreconditionError("it does not compile: " + prepared.reason());
  const InputRunner inputs(task, permits, stop);
  ASSIGN_OR_RETURN(Case test, inputs.Solve(CleanInput(input)));
  ASSIGN_OR_RETURN(InputResult result, inputs.Run(*test_runner, std::move(test)));
  if (result.failed()) AddTranscript(inputs, *test_runner, result);
  v1::HackResponse response;
  response.set_broken(result.failed());
  *response.mutable_result() = result.run.result;
  RETURN_IF_ERROR(result.RecordOutputs(response));
  response.set_problem_revision(task.revision());
  return response;
}

}  // namespace assay
