#ifndef SERVER_GRADING_CONTENDER_H_
#define SERVER_GRADING_CONTENDER_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/languages/program.h"
#include "server/os/stop_token.h"
#include "server/problems/jury.h"
#include "server/problems/problem.h"
#include "server/sandbox/run.h"
#include "server/sandbox/sandbox.h"
#include "server/text/content.h"

namespace assay {

struct TestRun {
  // Without a name.
  v1::TestResult result;
  std::string output;
};

// A compiled program under its limits. This is where the facts of a run become a verdict.
// Thread-safe.
class Contender {
 public:
  Contender(Sandbox& sandbox, Executable executable, v1::Limits limits)
      : sandbox_(&sandbox), executable_(std::move(executable)), limits_(std::move(limits)) {}

  // Checks nothing, so a run that ends well has no verdict.
  absl::StatusOr<TestRun> Run(const Content& input, const StopToken& stop) const;

  absl::StatusOr<TestRun> RunTest(Problem& problem, const Case& test, const StopToken& stop) const;

 private:
  using Play = absl::FunctionRef<absl::StatusOr<Trial>(const RunSpec&)>;

  absl::StatusOr<Trial> RunFairly(int64_t output_bytes, const std::vector<std::string>& arguments,
                                  Play play) const;
  absl::StatusOr<Trial> RunPass(Problem& problem, const Case& test, const StopToken& stop) const;
  absl::StatusOr<Trial> Feed(const RunSpec& spec, const Content& input,
                             const StopToken& stop) const;

  TestRun Conclude(Trial trial, int64_t output_bytes) const;

  Sandbox* sandbox_;
  Executable executable_;
  v1::Limits limits_;
};

}  // namespace assay

#endif  // SERVER_GRADING_CONTENDER_H_
