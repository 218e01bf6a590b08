#include "server/analysis/input_runner.h"

#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "assay/v1/submission.pb.h"
#include "server/judging/check.h"

namespace assay {

bool InputResult::FailedLike(const InputResult& other) const {
  // A program that an interactor has rejected may or may not end before it is killed.
  const auto traits = [](const v1::TestResult& result) {
    const v1::Execution& ending = result.verdict() == v1::VERDICT_RUNTIME_ERROR
                                      ? result.execution()
                                      : v1::Execution::default_instance();
    return std::tuple(result.verdict(), ending.exit_code(), ending.signal());
  };
  return traits(run.result) == traits(other.run.result) && lost_points == other.lost_points;
}

absl::StatusOr<Generated> InputRunner::Generate(const Recipe& recipe) const {
  ASSIGN_OR_RETURN(const Permits::Lease permit, permits_.Acquire(stop_));
  return task_.jury->Generate(recipe, stop_);
}

absl::Status InputRunner::CallJury(absl::Duration patience,
                                   absl::FunctionRef<absl::Status(const StopToken&)> call) const {
  ASSIGN_OR_RETURN(const Permits::Lease permit, permits_.Acquire(stop_));
  const absl::Time deadline = absl::Now() + patience;
  absl::Status status =
      call(StopToken([&] { return stop_.requested() || absl::Now() > deadline; }));
  if (!absl::IsCancelled(status) || stop_.requested()) return status;
  return WithFault(Fault::kProblem,
                   absl::DeadlineExceededError("the validator or the reference takes too long"));
}

absl::Status InputRunner::Validate(std::string_view input, absl::Duration patience) const {
  return CallJury(patience, [&](const StopToken& stop) {
    return task_.jury->Validate(
        {.input = Content::Borrow(input), .settings = &task_.usual_settings}, stop);
  });
}

absl::StatusOr<Case> InputRunner::Solve(std::string input, const TestSettings* settings,
                                        absl::Duration patience) const {
  RETURN_IF_ERROR(CheckInputSize(std::ssize(input)));
  Case solved;
  RETURN_IF_ERROR(CallJury(patience, [&](const StopToken& stop) {
    ASSIGN_OR_RETURN(solved, task_.jury->Solve({std::move(input)}, stop).front());
    if (settings == nullptr) return absl::OkStatus();
    const TestSettings& usual = *std::exchange(solved.settings, settings);
    const bool is_validated = usual.validator_arguments == settings->validator_arguments &&
                              usual.validator_calls == settings->validator_calls &&
                              usual.arguments == settings->arguments;
    return is_validated ? absl::OkStatus() : task_.jury->Validate(solved, stop);
  }));
  return solved;
}

absl::StatusOr<InputResult> InputRunner::Run(const TestRunner& program, Case test) const {
  ASSIGN_OR_RETURN(const Permits::Lease permit, permits_.Acquire(stop_));
  ASSIGN_OR_RETURN(TestRun run, program.RunTest(task_, test, stop_));
  InputResult result = {.test = std::move(test), .run = std::move(run)};
  if (result.run.result.verdict() != v1::VERDICT_PARTIALLY_ACCEPTED || task_.subtasks.empty()) {
    return result;
  }
  CheckResult reference;
  if (!task_.description.interactive()) {
    ASSIGN_OR_RETURN(
        reference, CheckOutput(task_, {.test = result.test, .output = result.test.answer}, stop_));
  }
  constexpr double kRounding = 1e-9;
  result.lost_points = result.run.result.score() < reference.score.value_or(1) - kRounding;
  return result;
}

absl::Status CheckInputSize(int64_t bytes) {
  if (bytes <= InputResult::kMaxInputBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the input is larger than the limit of ",
                                                 InputResult::kMaxInputBytes / kMiB, " MiB"));
}

}  // namespace assay
