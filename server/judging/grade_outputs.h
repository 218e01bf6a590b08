#ifndef SERVER_JUDGING_GRADE_OUTPUTS_H_
#define SERVER_JUDGING_GRADE_OUTPUTS_H_

#include <optional>
#include <span>
#include <string_view>

#include "assay/v1/submission.pb.h"
#include "server/task/task.h"

namespace assay {

// The name of one of the problem's tests, or else an input that has not been cleaned.
struct ChosenInput {
  std::optional<std::string_view> test;
  std::string_view bytes;

  // From a request that has `input` and `test`.
  template <typename Request>
  static absl::StatusOr<ChosenInput> Of(const Request& request) {
    if (request.has_test()) return ChosenInput{.test = request.test()};
    if (request.has_input()) return ChosenInput{.bytes = request.input()};
    return absl::InvalidArgumentError("give an input, or the name of a test");
  }
};

Results<Case> SolveInputs(const Task& task, std::span<const ChosenInput> inputs,
                          const StopToken& stop);

struct OutputJob {
  ChosenInput input;
  Content output;
  // Null for the problem's own way of checking.
  const v1::Comparison* comparison = nullptr;
};

// Each submission has its problem, verdict and timings, but no id or labels yet.
Results<v1::Submission> GradeOutputs(const Task& task, std::span<const OutputJob> jobs,
                                     const StopToken& stop);

}  // namespace assay

#endif  // SERVER_JUDGING_GRADE_OUTPUTS_H_
