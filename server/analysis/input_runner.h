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

// Runs one program on inputs of one task. `permits` bounds how many runs all such work has waiting
// for slots, so that submissions get their share. Thread-safe. The references must outlive it.
class InputRunner {
 public:
  InputRunner(const Task& task, const TestRunner& test_runner, Permits& permits,
              const StopToken& stop)
      : task_(task), test_runner_(test_runner), permits_(permits), stop_(stop) {}

  const Task& task() const { return task_; }
  const StopToken& stop() const { return stop_; }

  absl::StatusOr<Generated> Generate(const Recipe& recipe) const;

  // INVALID_ARGUMENT if the input is not valid. `settings` are those of the test it stands in for.
  absl::StatusOr<InputResult> Run(std::string input, const TestSettings* settings = nullptr) const;
  absl::StatusOr<InputResult> Run(Case test) const;

 private:
  const Task& task_;
  const TestRunner& test_runner_;
  Permits& permits_;
  const StopToken& stop_;
};

}  // namespace assay

#endif  // SERVER_ANALYSIS_INPUT_RUNNER_H_
