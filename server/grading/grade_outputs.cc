#include "server/grading/grade_outputs.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "server/grading/check.h"
#include "server/os/stop_token.h"
#include "server/problems/jury.h"
#include "server/status/status.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/suggest.h"
#include "server/wire/time.h"

namespace assay {
namespace {

absl::StatusOr<Case> FindTest(Problem& problem, std::string_view name, const StopToken& stop) {
  const auto& names = problem.description().tests();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return problem.GetTest(static_cast<int>(found - names.begin()), stop);
  return absl::NotFoundError(
      absl::StrCat(problem.description().id(), " has no test ", Quote(name),
                   DidYouMean(name, std::vector<std::string>(names.begin(), names.end()))));
}

absl::StatusOr<Ruling> CompareAsAsked(const Problem& problem, const Case& test,
                                      const OutputJob& job) {
  if (problem.description().has_checker()) {
    return absl::InvalidArgumentError(problem.description().id() +
                                      " has several right answers, so no comparison can grade it");
  }
  return CompareContents(test.answer, job.output, *job.comparison);
}

absl::StatusOr<v1::Submission> ToSubmission(const Problem& problem, const Case& test,
                                            absl::StatusOr<Ruling> ruling) {
  RETURN_IF_ERROR(ruling.status());
  v1::Submission submission;
  submission.set_problem(problem.description().id());
  submission.set_problem_revision(problem.description().revision());
  submission.set_state(v1::Submission::STATE_DONE);
  if (test.reference_time) *submission.mutable_reference_time() = ToProto(*test.reference_time);
  RecordRuling(*std::move(ruling), submission);
  return submission;
}

void GradeSlice(Problem& problem, std::span<const OutputJob> jobs, const StopToken& stop,
                Results<v1::Submission>& results) {
  std::vector<ChosenInput> inputs;
  for (const OutputJob& job : jobs) inputs.push_back(job.input);
  const Results<Case> cases = SolveInputs(problem, inputs, stop);

  std::vector<Attempt> attempts;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (cases[i].ok() && jobs[i].comparison == nullptr) {
      attempts.push_back({.test = *cases[i], .output = jobs[i].output});
    }
  }
  Results<Ruling> rulings = CheckAttempts(problem, attempts, stop);

  auto ruling = rulings.begin();
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (!cases[i].ok()) {
      results.emplace_back(cases[i].status());
    } else if (jobs[i].comparison == nullptr) {
      results.push_back(ToSubmission(problem, *cases[i], std::move(*ruling++)));
    } else {
      results.push_back(
          ToSubmission(problem, *cases[i], CompareAsAsked(problem, *cases[i], jobs[i])));
    }
  }
}

}  // namespace

Results<Case> SolveInputs(Problem& problem, std::span<const ChosenInput> inputs,
                          const StopToken& stop) {
  const bool has_passes = problem.jury() != nullptr && problem.jury()->terms().passes > 1;
  if (has_passes || problem.description().interactive()) {
    return {inputs.size(),
            absl::FailedPreconditionError(absl::StrCat(
                problem.description().id(), " is ", has_passes ? "multi-pass" : "interactive",
                ", so an input has no one output; judge a program"))};
  }
  std::vector<std::string> given;
  for (const ChosenInput& input : inputs) {
    if (!input.test) given.push_back(CleanInput(input.bytes));
  }
  Results<Case> solved = problem.Solve(std::move(given), stop);
  auto next = solved.begin();
  Results<Case> cases;
  cases.reserve(inputs.size());
  for (const ChosenInput& input : inputs) {
    cases.push_back(input.test ? FindTest(problem, *input.test, stop) : std::move(*next++));
  }
  return cases;
}

Results<v1::Submission> GradeOutputs(Problem& problem, std::span<const OutputJob> jobs,
                                     const StopToken& stop) {
  // Answers may be far larger than their inputs, so only so many are held at once.
  constexpr size_t kSlice = 256;
  Results<v1::Submission> results;
  results.reserve(jobs.size());
  for (size_t first = 0; first < jobs.size(); first += kSlice) {
    GradeSlice(problem, jobs.subspan(first, std::min(kSlice, jobs.size() - first)), stop, results);
  }
  return results;
}

}  // namespace assay
