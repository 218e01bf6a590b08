#include "server/stress/arena.h"

#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "assay/v1/submission.pb.h"
namespace assay {

bool Bout::FailedLike(const Bout& other) const {
  const auto traits = [](const v1::TestResult& result) {
    return std::tuple(result.verdict(), result.execution().exit_code(),
                      result.execution().signal());
  };
  return traits(run.result) == traits(other.run.result);
}

absl::StatusOr<Generated> Arena::Generate(const Recipe& recipe) const {
  ASSIGN_OR_RETURN(const Turns::Lease turn, turns_.Acquire(stop_));
  return problem_.Generate(recipe, stop_);
}

absl::StatusOr<Bout> Arena::Play(std::string input, const TestSettings* settings) const {
  const auto solve = [&]() -> absl::StatusOr<Case> {
    ASSIGN_OR_RETURN(const Turns::Lease turn, turns_.Acquire(stop_));
    ASSIGN_OR_RETURN(Case solved, problem_.Solve({std::move(input)}, stop_).front());
    if (settings == nullptr || std::exchange(solved.settings, settings) == settings) return solved;
    RETURN_IF_ERROR(problem_.jury()->Validate(solved, stop_));
    return solved;
  };
  ASSIGN_OR_RETURN(Case test, solve());
  return Play(std::move(test));
}

absl::StatusOr<Bout> Arena::Play(Case test) const {
  if (test.input.Size() > Bout::kMaxInputBytes) {
    return absl::InvalidArgumentError(absl::StrCat("the input is larger than the limit of ",
                                                   Bout::kMaxInputBytes / kMiB, " MiB"));
  }
  ASSIGN_OR_RETURN(const Turns::Lease turn, turns_.Acquire(stop_));
  ASSIGN_OR_RETURN(TestRun run, contender_.RunTest(problem_, test, stop_));
  return Bout{.test = std::move(test), .run = std::move(run)};
}

}  // namespace assay
