#ifndef SERVER_HARDEN_SUBJECT_H_
#define SERVER_HARDEN_SUBJECT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "assay/v1/problem_service.pb.h"
#include "server/analysis/input_runner.h"
#include "server/analysis/search.h"
#include "server/languages/toolchains.h"

namespace assay {

// A program that passes the problem's tests, and that new inputs are tried on.
struct Subject {
  enum class Role {
    // It gives the answers.
    kReference,
    // The jury says that it is right, or wrong.
    kRight,
    kWrong,
    // The caller says that it is right, which may only mean that it has been accepted.
    kCalledRight,
    kUnlabelled,
    kMutant,
  };

  // Then it is left alone, or it would put every input in doubt.
  bool BreaksChecker() const { return checker_failures >= 3; }

  Role role = Role::kUnlabelled;
  // Never empty.
  std::vector<std::string> names;
  // Programs of one author are not independent. Empty if it is unknown.
  std::string author;
  // With its language set.
  v1::Program source;
  // Under the problem's limits.
  std::optional<TestRunner> runner;
  // Its own, and its time on the slowest of the problem's tests.
  absl::Duration time_limit;
  absl::Duration slowest;
  // The first new input that it failed on.
  std::optional<FailingInput> failing;
  int checker_failures = 0;
};

// What all steps of one run of `harden` work with.
struct HardenJob {
  const Task& task() const { return inputs.task(); }
  const StopToken& stop() const { return inputs.stop(); }
  int threads() const { return host.runner.slots(); }

  const InputRunner& inputs;
  HostTools host;
  uint64_t seed = 0;
  // The problem's, from the smallest to the largest.
  std::vector<Case> tests;
};

// The subject under the limit that decides whether an input catches it. A program must need half as
// long again as it may, so that no test is chosen for noise. A mutant, which may well loop for
// ever, gets a few times what its origin needs on `test`.
TestRunner RunnerForSearch(const Subject& subject, const Case& test);

// The first of the problem's tests that the subject fails, if any. Updates `slowest`.
absl::StatusOr<std::optional<InputResult>> FindFailedTest(const HardenJob& job, Subject& subject);

bool TimedOut(const InputResult& result);

}  // namespace assay

#endif  // SERVER_HARDEN_SUBJECT_H_
