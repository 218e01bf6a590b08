#ifndef SERVER_JUDGING_TEST_RUNNER_H_
#define SERVER_JUDGING_TEST_RUNNER_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/jury/lone_run.h"
#include "server/languages/program.h"
#include "server/os/stop_token.h"
#include "server/sandbox/run.h"
#include "server/sandbox/runner.h"
#include "server/task/task.h"
#include "server/text/content.h"
#include "server/timing/site_timing.h"

namespace assay {

struct TestRun {
  // Without a name.
  v1::TestResult result;
  std::string output;
  // These two are as in a RunResult.
  std::string errors;
  std::map<std::string, std::string> work_files;
  // See CheckResult.
  std::string feedback;
};

// What is judged on a task's tests: a program, or a set of answers.
class TestSubject {
 public:
  virtual ~TestSubject() = default;
  virtual absl::StatusOr<TestRun> RunTest(const Task& task, const Case& test,
                                          const StopToken& stop) const = 0;
  // Whether the test passes without being tried.
  virtual bool LeavesOut(const Test& /*test*/) const { return false; }
  // The same as RunTest, while others of the same subject may run for up to TimeBesideOthers.
  virtual absl::StatusOr<TestRun> RunBesideOthers(const Task& task, const Case& test,
                                                  const StopToken& stop) const {
    return RunTest(task, test, stop);
  }
  virtual absl::Duration TimeBesideOthers(const Test& /*test*/) const {
    return absl::ZeroDuration();
  }
};

// A compiled program under its limits. This is where the facts of a run become a verdict.
// Thread-safe.
class TestRunner final : public TestSubject {
 public:
  // Of `options`, it heeds the limits and what becomes of stderr and of files.
  TestRunner(Runner& runner, Executable executable, v1::Limits limits, TimeScale scale = {},
             v1::RunOptions options = {})
      : runner_(&runner),
        executable_(std::move(executable)),
        limits_(std::move(limits)),
        scale_(scale),
        options_(std::move(options)) {}

  // A run that is not on one of a task's tests.
  struct Invocation {
    Content input;
    std::vector<std::string> arguments;
    // For the working folder.
    std::map<std::string, Content> files;
    ProgramFiles program_files;
    // Without it, a run that ends well has no verdict.
    std::function<absl::StatusOr<CheckResult>(const Content& output)> check;
  };

  absl::StatusOr<TestRun> Run(const Invocation& invocation, const StopToken& stop) const;

  absl::StatusOr<TestRun> RunTest(const Task& task, const Case& test,
                                  const StopToken& stop) const override;

  absl::StatusOr<TestRun> RunBesideOthers(const Task& task, const Case& test,
                                          const StopToken& stop) const override;
  absl::Duration TimeBesideOthers(const Test& test) const override;

  // The same program with this many times the time limit.
  TestRunner WithTimeFactor(double factor) const;

 private:
  using RunOnce = absl::FunctionRef<absl::StatusOr<CheckedRun>(const RunSpec&)>;

  RunLimits ToRunLimits(int64_t output_bytes) const;
  // Repeats a run that was killed from outside, and one whose time is in doubt.
  absl::StatusOr<CheckedRun> RunWithReruns(int64_t output_bytes,
                                           const std::vector<std::string>& arguments,
                                           RunOnce run_once) const;
  // Whether the run's verdict is the same whatever its time.
  bool FailsRegardlessOfTime(const CheckedRun& checked) const;
  absl::StatusOr<CheckedRun> RunPass(const Task& task, const Case& test,
                                     const StopToken& stop) const;
  absl::StatusOr<TestRun> RunPasses(const Task& task, const Case& test,
                                    const StopToken& stop) const;
  absl::StatusOr<TestRun> CheckSource(const Task& task, const Case& test,
                                      const StopToken& stop) const;

  TestRun ToTestRun(CheckedRun checked, int64_t output_bytes) const;

  Runner* runner_;
  Executable executable_;
  v1::Limits limits_;
  TimeScale scale_;
  v1::RunOptions options_;
  bool is_beside_others_ = false;
};

}  // namespace assay

#endif  // SERVER_JUDGING_TEST_RUNNER_H_
