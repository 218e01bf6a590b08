#include "server/stress/stress.h"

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
#include "server/grading/contender.h"
#include "server/grading/judge_program.h"
#include "server/grading/run_tests.h"
#include "server/problems/jury.h"
#include "server/status/status.h"
#include "server/stress/search.h"
#include "server/stress/shrink.h"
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
absl::Status Confirm(const Arena& arena, const Bout& bout, v1::Counterexample& example) {
  const absl::Time end = absl::Now() + absl::Seconds(2);
  for (int runs = 1; runs <= 2 || (runs <= 20 && absl::Now() < end); ++runs) {
    ASSIGN_OR_RETURN(const Bout again, arena.Play(bout.test));
    example.set_confirming_runs(runs);
    if (again.FailedLike(bout)) example.set_confirmed_runs(example.confirmed_runs() + 1);
  }
  return absl::OkStatus();
}

absl::Status RecordOrigin(const Find& find, v1::Counterexample& example) {
  if (find.recipe) {
    example.set_seed(find.recipe->seed);
    example.set_size(find.recipe->size);
  }
  example.set_test(find.test);
  ASSIGN_OR_RETURN(const std::string input, find.bout.test.input.Read(Bout::kMaxInputBytes));
  example.set_original_bytes(std::ssize(input));
  example.set_original_lines(std::ranges::count(input, '\n'));
  return absl::OkStatus();
}

absl::Status RecordFailure(const Arena& arena, Shrunk shrunk, v1::Submission& submission) {
  v1::Counterexample& example = *submission.mutable_stress()->mutable_counterexample();
  example.set_shrinking(shrunk.method);
  ASSIGN_OR_RETURN(*example.mutable_input(), shrunk.bout.test.input.Read(Bout::kMaxInputBytes));
  RETURN_IF_ERROR(shrunk.bout.RecordOutputs(example));
  RETURN_IF_ERROR(Confirm(arena, shrunk.bout, example));

  v1::TestResult& result = shrunk.bout.run.result;
  result.set_name("counterexample");
  AddTestResult(result, submission);
  submission.set_verdict(result.verdict());
  const bool is_steady = example.confirmed_runs() == example.confirming_runs();
  submission.set_reason(absl::StrCat(is_steady ? "" : "only sometimes: ", result.reason()));
  if (result.has_difference()) *submission.mutable_difference() = result.difference();
  return absl::OkStatus();
}

void RecordNoFailure(const SearchResult& search, v1::Submission& submission) {
  std::string reason = absl::StrCat("no failure in ", search.input_count, " inputs");
  if (search.unusable_count > 0) {
    absl::StrAppend(&reason, "; ", search.unusable_count, " more were unusable, the first because ",
                    Printable(search.unusable.message()));
  }
  submission.set_verdict(v1::VERDICT_NO_FAILURE_FOUND);
  submission.set_reason(reason);
}

}  // namespace

absl::StatusOr<v1::Submission> Stress(Problem& problem, Toolchains& toolchains, Turns& turns,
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
  ASSIGN_OR_RETURN(const std::optional<Contender> contender,
                   EnterProgram(problem, toolchains, request.program(), submission, stop));
  if (!contender) return submission;
  // So that the budget goes to searching. What does not compile is reported when it is needed.
  CompileTools(problem, toolchains.slots(), stop).IgnoreError();

  reporter.Begin(Progress::PHASE_SEARCHING);
  const Arena arena(problem, *contender, turns, stop);
  ASSIGN_OR_RETURN(const SearchResult search,
                   Search(arena, {.seed = submission.stress().seed(),
                                  .budget = budget,
                                  .threads = toolchains.slots(),
                                  .counted = [&](int64_t inputs) { reporter.SetCount(inputs); }}));
  submission.set_state(v1::Submission::STATE_DONE);
  submission.mutable_stress()->set_input_count(search.input_count);
  if (!search.find) {
    RecordNoFailure(search, submission);
    return submission;
  }

  reporter.SetSize(search.find->bout.test.input.Size());
  reporter.Begin(Progress::PHASE_SHRINKING);
  ASSIGN_OR_RETURN(Shrunk shrunk, Shrink(arena, *search.find, std::max(budget, kLeastShrinkingTime),
                                         [&](int64_t bytes) { reporter.SetSize(bytes); }));
  RETURN_IF_ERROR(
      RecordOrigin(*search.find, *submission.mutable_stress()->mutable_counterexample()));
  RETURN_IF_ERROR(RecordFailure(arena, std::move(shrunk), submission));
  return submission;
}

absl::StatusOr<v1::HackResponse> Hack(Problem& problem, Toolchains& toolchains, Turns& turns,
                                      const v1::Program& program, std::string_view input,
                                      const StopToken& stop) {
  RETURN_IF_ERROR(RequireValidator(problem));
  v1::Submission entered;
  ASSIGN_OR_RETURN(const std::optional<Contender> contender,
                   EnterProgram(problem, toolchains, program, entered, stop));
  if (!contender) return absl::FailedPreconditionError("it does not compile: " + entered.reason());
  ASSIGN_OR_RETURN(const Bout bout,
                   Arena(problem, *contender, turns, stop).Play(CleanInput(input)));
  v1::HackResponse response;
  response.set_broken(bout.failed());
  *response.mutable_result() = bout.run.result;
  RETURN_IF_ERROR(bout.RecordOutputs(response));
  response.set_problem_revision(problem.description().revision());
  return response;
}

}  // namespace assay
