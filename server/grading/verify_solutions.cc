#include "server/grading/verify_solutions.h"

#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "assay/v1/submission.pb.h"
#include "server/grading/contender.h"
#include "server/grading/expectations.h"
#include "server/grading/judge_program.h"
#include "server/grading/run_tests.h"
#include "server/grading/verify_data.h"
#include "server/languages/language.h"
#include "server/os/parallel.h"
#include "server/problems/solution.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/enum_words.h"
namespace assay {
namespace {

using Row = v1::Verification::Solution;

// A slow solution would otherwise cost the time limit on every test.
constexpr int kTimeoutsShown = 3;

class Examiner {
 public:
  Examiner(Problem& problem, Toolchains& toolchains, const StopToken& stop)
      : problem_(problem), toolchains_(toolchains), stop_(stop) {}

  absl::Status Examine(const Solution& solution, Row& row) {
    row.set_name(Printable(solution.code.name));
    row.set_label(Printable(solution.label));
    if (solution.expectations.empty()) {
      return absl::FailedPreconditionError("its label expects nothing");
    }
    ASSIGN_OR_RETURN(const Language* const language,
                     problem_.jury()->LanguageOf(solution.code, stop_));
    ASSIGN_OR_RETURN(Build build, problem_.jury()->Compile(solution.code, stop_));
    ASSIGN_OR_RETURN(const auto contender, EnterBuild(problem_, toolchains_, language->id(),
                                                      std::move(build), judged_, stop_));
    return Judge(contender, solution.expectations, row);
  }

  absl::Status Examine(const v1::VerifyProblemRequest::Solution& solution, Row& row) {
    row.set_name(Printable(solution.program().file_name()));
    row.set_label(
        absl::StrReplaceAll(EnumWords(v1::Verdict_Name(solution.expected())), {{" ", "_"}}));
    ASSIGN_OR_RETURN(const auto contender,
                     EnterProgram(problem_, toolchains_, solution.program(), judged_, stop_));
    return Judge(contender, {{.overall = {solution.expected()}}}, row);
  }

 private:
  absl::Status Judge(const std::optional<Contender>& contender,
                     const std::vector<Expectation>& expectations, Row& row) {
    std::vector<v1::TestResult> tests(problem_.description().tests_size());
    const TestPolicy policy = {
        .go_on_until_timeouts = kTimeoutsShown,
        .tested = [&](int index, const v1::TestResult& result) { tests[index] = result; }};
    if (contender) RETURN_IF_ERROR(RunTests(problem_, *contender, policy, judged_, stop_));

    const v1::ProgramResult& program = judged_.program();
    row.set_language(program.language());
    row.set_verdict(judged_.verdict());
    if (judged_.has_score()) row.set_score(judged_.score());
    if (contender) *row.mutable_cpu_time() = program.cpu_time();
    *row.mutable_limits() = program.limits();
    for (const v1::TestResult& test : tests) row.add_test_verdicts(test.verdict());

    for (const Expectation& expected : expectations) {
      const std::string surprise = FindSurprise(expected, judged_, tests);
      if (!surprise.empty()) return absl::InternalError(surprise);
    }
    if (contender && program.tests_size() < program.test_count()) {
      row.set_detail(absl::StrCat(program.test_count() - program.tests_size(),
                                  " tests were skipped after ", kTimeoutsShown, " timeouts"));
    }
    return absl::OkStatus();
  }

  Problem& problem_;
  Toolchains& toolchains_;
  const StopToken& stop_;
  v1::Submission judged_;
};

}  // namespace

absl::Status VerifySolutions(Problem& problem, Toolchains& toolchains,
                             const v1::VerifyProblemRequest& request,
                             absl::FunctionRef<void(int64_t, Row)> report, const StopToken& stop) {
  std::span<const Solution> own;
  if (problem.jury() != nullptr) own = problem.jury()->terms().solutions;
  const int64_t count = std::ssize(own) + request.solutions_size();
  return ForEachInParallel(count, toolchains.slots(), [&](int64_t i) {
    Examiner examiner(problem, toolchains, stop);
    Row row;
    const absl::Status status =
        i < std::ssize(own)
            ? examiner.Examine(own[i], row)
            : examiner.Examine(request.solutions(static_cast<int>(i - std::ssize(own))), row);
    RETURN_IF_ERROR(stop.Check());
    row.set_outcome(OutcomeOf(status));
    if (!status.ok()) row.set_detail(Printable(status.message()));
    report(i, std::move(row));
    return absl::OkStatus();
  });
}

}  // namespace assay
