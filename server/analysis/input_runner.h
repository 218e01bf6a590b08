#ifndef SERVER_ANALYSIS_INPUT_RUNNER_H_
#define SERVER_ANALYSIS_INPUT_RUNNER_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/judging/test_runner.h"
#include "server/os/file.h"
#include "server/os/pool.h"
#include "server/os/stop_token.h"
#include "server/status/status.h"
#include "server/task/task.h"
namespace assay {

// One input, and what a program did with it.
struct InputResult {
  static constexpr int64_t kMaxInputBytes = 32 * kMiB;

  bool failed() const { return !Passes(run.result.verdict()) || lost_points; }
  // The same verdict, and for a runtime error the same exit code or signal.
  bool FailedLike(const InputResult& other) const;

  // Fills in the first MiB of the fields `answer` and `output`.
  template <typename Message>
  absl::Status RecordOutputs(Message& message) const {
    message.set_output(run.output.substr(0, kMiB));
    ASSIGN_OR_RETURN(const std::string answer, test.answer.Read(test.answer.Size()));
    message.set_answer(answer.substr(0, kMiB));
    return absl::OkStatus();
  }

  Case test;
  TestRun run;
  // Whether it scored below the reference, in a task whose scores are shares of 1.
  bool lost_points = false;
};

// Makes, solves and runs inputs of one task. `permits` bounds how many runs all such work has
// waiting for slots, so that submissions get their share. Thread-safe. The references must outlive
// it.
class InputRunner {
 public:
  InputRunner(const Task& task, Permits& permits, const StopToken& stop)
      : task_(task), permits_(permits), stop_(stop) {}

  const Task& task() const { return task_; }
  const StopToken& stop() const { return stop_; }

  absl::StatusOr<Generated> Generate(const Recipe& recipe) const;

  // These two are INVALID_ARGUMENT if the input is not valid, and DEADLINE_EXCEEDED after
  // `patience`.
  absl::Status Validate(std::string_view input, absl::Duration patience) const;
  // `settings` are those of the test it stands in for.
  absl::StatusOr<Case> Solve(std::string input, const TestSettings* settings = nullptr,
                             absl::Duration patience = absl::InfiniteDuration()) const;

  absl::StatusOr<InputResult> Run(const TestRunner& program, Case test) const;

 private:
  absl::Status CallJury(absl::Duration patience,
                        absl::FunctionRef<absl::Status(const StopToken&)> call) const;

  const Task& task_;
  Permits& permits_;
  const StopToken& stop_;
};

// INVALID_ARGUMENT beyond InputResult::kMaxInputBytes.
absl::Status CheckInputSize(int64_t bytes);

}  // namespace assay

#endif  // SERVER_ANALYSIS_INPUT_RUNNER_H_
