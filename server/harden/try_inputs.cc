#include "server/harden/try_inputs.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "server/harden/disputes.h"
#include "server/os/parallel.h"

namespace assay {

namespace {

// A mutant is not worth the time that a larger input takes, unless that becomes a test anyway.
constexpr int64_t kLargestForMutants = 64 << 10;

class InputTrier {
 public:
  InputTrier(const HardenJob& job, std::span<Subject* const> subjects, v1::Hardening& report)
      : job_(job), subjects_(subjects), report_(report) {}

  // Returns whether the input is fit to be a test.
  absl::StatusOr<bool> Try(const NewInput& input, absl::Time deadline) {
    for (Subject* const subject : subjects_) {
      const bool is_mutant = subject->role == Subject::Role::kMutant;
      if (absl::Now() > deadline) break;
      if (subject->role == Subject::Role::kReference || IsDone(*subject)) continue;
      if (is_mutant && input.test.input.Size() > kLargestForMutants) continue;
      absl::StatusOr<InputResult> result =
          job_.inputs.Run(RunnerForSearch(*subject, input.test), input.test);
      if (IsTransient(result.status())) return result.status();
      const absl::MutexLock lock(mutex_);
      if (!result.ok() && !is_mutant) {
        RETURN_IF_ERROR(AddDispute(input.test, "", {subject}, result.status().message(), report_));
        ++subject->checker_failures;
        return false;
      }
      if (!result.ok() || !result->failed() || subject->failing) continue;
      std::string().swap(result->run.output);  // It runs again before its output matters.
      subject->failing = {.result = *std::move(result), .recipe = input.recipe};
    }
    return true;
  }

  void Count(int64_t inputs, absl::FunctionRef<void()> counted) {
    const absl::MutexLock lock(mutex_);
    report_.set_input_count(inputs);
    counted();
  }

 private:
  bool IsDone(const Subject& subject) {
    const absl::MutexLock lock(mutex_);
    return subject.failing.has_value() || subject.BreaksChecker();
  }

  const HardenJob& job_;
  std::span<Subject* const> subjects_;
  // It guards the report, and what changes in the subjects.
  absl::Mutex mutex_;
  v1::Hardening& report_;
};

}  // namespace

absl::Status TryNewInputs(const HardenJob& job, NewInputs& inputs,
                          std::span<Subject* const> subjects, Gaps& gaps, absl::Time deadline,
                          v1::Hardening& report, absl::FunctionRef<void()> counted) {
  InputTrier trier(job, subjects, report);
  RETURN_IF_ERROR(ForEachInParallel(job.threads(), job.threads(), [&](int64_t /*thread*/) {
    for (absl::Time start = absl::Now(); start < deadline; start = absl::Now()) {
      const std::optional<NewInputs::Stream> stream = inputs.NextStream();
      if (!stream) break;
      ASSIGN_OR_RETURN(const std::optional<NewInput> input, inputs.Take(*stream));
      // A program times out only once, so its runs are no reason to leave a stream.
      const absl::Time solved = absl::Now();
      if (input) {
        ASSIGN_OR_RETURN(const bool is_fit, trier.Try(*input, deadline));
        if (is_fit) gaps.Offer(input->test, input->recipe.has_value());
        trier.Count(inputs.count(), counted);
      }
      inputs.Charge(*stream,
                    solved - start + std::min(absl::Now() - solved, absl::Milliseconds(500)));
    }
    return absl::OkStatus();
  }));
  report.set_input_count(inputs.count());
  return absl::OkStatus();
}

}  // namespace assay
