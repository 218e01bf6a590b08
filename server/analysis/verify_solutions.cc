#include "server/analysis/verify_solutions.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "assay/v1/submission.pb.h"
#include "server/analysis/expectations.h"
#include "server/analysis/time_margins.h"
#include "server/analysis/verify_data.h"
#include "server/judging/answer_files.h"
#include "server/judging/judge_program.h"
#include "server/judging/run_tests.h"
#include "server/judging/test_runner.h"
#include "server/jury/code_compiler.h"
#include "server/languages/language.h"
#include "server/os/parallel.h"
#include "server/status/status.h"
#include "server/task/solution.h"
#include "server/text/escape.h"
#include "server/wire/enum_words.h"
#include "server/wire/time.h"
namespace assay {
namespace {

using Row = v1::Verification::Solution;

// A slow solution would otherwise cost the time limit on every test.
constexpr int kTimeoutsShown = 3;

// A program that earns some points is partially accepted, however it fails on the rest.
Expectation ExpectationOf(v1::Verdict verdict, const v1::Problem& problem) {
  const bool is_of_a_test = !Passes(verdict) && verdict != v1::VERDICT_COMPILE_ERROR;
  if (problem.has_scoring() && is_of_a_test) return {.required = {verdict}};
  return {.overall = {verdict}};
}

// A solution that has run on some tests before, under a longer time limit.
class PartlyRun final : public TestSubject {
 public:
  PartlyRun(const TestRunner& program, const SolutionRuns& runs, absl::Duration limit)
      : program_(program), runs_(runs), limit_(limit) {}

  absl::StatusOr<TestRun> RunTest(const Task& task, const Case& test,
                                  const StopToken& stop) const override {
    if (const auto known = runs_.find(test.name); known != runs_.end()) {
      const v1::Execution& execution = known->second.result.execution();
      const absl::Duration limit = limit_ * test.settings->time_factor;
      if (FromProto(execution.scaled_cpu_time()) <= limit &&
          FromProto(execution.wall_time()) <= 2 * limit)
        return known->second;
    }
    return program_.RunTest(task, test, stop);
  }

 private:
  const TestRunner& program_;
  const SolutionRuns& runs_;
  const absl::Duration limit_;
};

class SolutionChecker {
 public:
  SolutionChecker(const Task& task, const HostTools& host, CodeCompiler& compiler,
                  const StopToken& stop)
      : task_(task), host_(host), compiler_(compiler), stop_(stop) {}

  absl::Status Check(const Solution& solution, const SolutionRuns& timed, Row& row) {
    row.set_name(Printable(solution.code.name));
    row.set_label(Printable(solution.label));
    if (solution.expectations.empty()) {
      return absl::FailedPreconditionError("its label expects nothing");
    }
    if (solution.is_answers) return CheckAnswers(solution, row);
    ASSIGN_OR_RETURN(const Language* const language, compiler_.LanguageOf(solution.code, stop_));
    ASSIGN_OR_RETURN(Build build, compiler_.Compile(solution.code, stop_));
    ASSIGN_OR_RETURN(const auto test_runner,
                     PrepareBuild(task_, host_, language->id(), std::move(build), judged_, stop_));
    if (!test_runner) return Judge(nullptr, solution.expectations, row);
    const v1::Submission compiled = judged_;
    const PartlyRun subject(*test_runner, timed, FromProto(compiled.program().limits().cpu_time()));
    absl::Status matched = Judge(&subject, solution.expectations, row);
    if (!WasJudged()) return matched;
    const TestRunner patient = test_runner->WithTimeFactor(task_.time_rules.slow_factor);
    if (matched.ok())
      return task_.time_rules.are_binding ? CheckMargins(solution, patient) : matched;
    if (!MayTakeLonger(solution)) return matched;

    judged_ = compiled;
    Row again = row;
    absl::Status with_more_time = Judge(&patient, solution.expectations, again);
    if (!with_more_time.ok()) return WasJudged() ? matched : with_more_time;
    row = std::move(again);
    row.set_detail(absl::StrCat("it matches its label with ", task_.time_rules.slow_factor,
                                " times the time limit"));
    return absl::OkStatus();
  }

  absl::Status Check(const v1::VerifyProblemRequest::Solution& solution, Row& row) {
    row.set_name(Printable(solution.program().file_name()));
    row.set_label(
        solution.label().empty()
            ? absl::StrReplaceAll(EnumWords(v1::Verdict_Name(solution.expected())), {{" ", "_"}})
            : Printable(solution.label()));
    const std::optional<Expectation> expected =
        solution.label().empty() ? ExpectationOf(solution.expected(), task_.description)
                                 : ExpectationOfLabel(solution.label());
    if (!expected) return ProblemError("its label is not one of Kattis's");
    ASSIGN_OR_RETURN(const auto test_runner,
                     PrepareProgram(task_, host_, solution.program(), judged_, stop_));
    return Judge(test_runner ? &*test_runner : nullptr, {*expected}, row);
  }

 private:
  absl::Status CheckAnswers(const Solution& solution, Row& row) {
    v1::Program submitted;
    for (const auto& [name, stored] : solution.code.files) {
      ASSIGN_OR_RETURN(const Content file, task_.files->Open(stored, stop_));
      ASSIGN_OR_RETURN((*submitted.mutable_files())[name], file.Read(kMaxAnswersBytes));
    }
    ASSIGN_OR_RETURN(const AnswerFiles answers, AnswerFiles::Of(task_, submitted));
    return Judge(&answers, solution.expectations, row);
  }

  // Whether the solution got a verdict, whatever that is.
  bool WasJudged() const { return judged_.state() == v1::Submission::STATE_DONE; }

  bool MayTakeLonger(const Solution& solution) const {
    const auto timed_out = [](const TestOutcome& test) {
      return test.result.verdict() == v1::VERDICT_TIME_LIMIT_EXCEEDED;
    };
    return !task_.time_rules.are_binding && task_.time_rules.slow_factor > 1 &&
           solution.label != "accepted" && std::ranges::any_of(tests_, timed_out);
  }

  absl::Status CheckMargins(const Solution& solution, const TestRunner& patient) {
    std::string missed;
    // A derived limit has this margin already, and timing the solution again would only add noise.
    if (task_.description.limits().has_cpu_time()) {
      missed = FindMissedFastMargin(task_, solution,
                                    FromProto(judged_.program().limits().cpu_time()), tests_);
    }
    if (missed.empty()) {
      ASSIGN_OR_RETURN(missed, FindMissedSlowMargin(task_, solution, patient, tests_, stop_));
    }
    return missed.empty() ? absl::OkStatus() : ProblemError(missed);
  }

  TestPolicy PolicyFor(const std::vector<Expectation>& expectations) {
    TestPolicy policy = {
        .go_on_until_timeouts = kTimeoutsShown,
        .tested = [this](int index,
                         const v1::TestResult& result) { tests_[index].result = result; },
        .also_needs =
            [this, &expectations](int index) {
              return std::ranges::any_of(expectations, [&](const Expectation& expected) {
                return NeedsTest(expected, index, tests_);
              });
            }};
    if (std::ranges::all_of(expectations, &std::string::empty, &Expectation::message))
      return policy;
    policy.got_feedback = [this, &expectations](int index, std::string_view feedback) {
      for (const Expectation& expected : expectations) {
        if (absl::StrContains(feedback, expected.message)) {
          tests_[index].messages.insert(expected.message);
        }
      }
    };
    return policy;
  }

  // `subject` is null after a compile error.
  absl::Status Judge(const TestSubject* subject, const std::vector<Expectation>& expectations,
                     Row& row) {
    tests_.assign(task_.description.tests_size(), {});
    if (subject != nullptr) {
      RETURN_IF_ERROR(RunTests(task_, *subject, PolicyFor(expectations), judged_, stop_));
    }
    const v1::ProgramResult& program = judged_.program();
    row.set_language(program.language());
    row.set_verdict(judged_.verdict());
    if (judged_.has_score()) row.set_score(judged_.score());
    if (program.has_cpu_time()) {
      *row.mutable_cpu_time() = program.cpu_time();
      *row.mutable_scaled_cpu_time() = program.scaled_cpu_time();
    }
    *row.mutable_limits() = program.limits();
    *row.mutable_groups() = program.groups();
    row.clear_test_verdicts();
    for (const TestOutcome& test : tests_) row.add_test_verdicts(test.result.verdict());

    for (const Expectation& expected : expectations) {
      const std::string mismatch = FindMismatch(expected, judged_, tests_);
      if (!mismatch.empty()) return ProblemError(mismatch);
    }
    if (const std::string outside = FindScoreOutOfRange(task_.groups, judged_); !outside.empty()) {
      return ProblemError(outside);
    }
    if (subject != nullptr && program.tests_size() < program.test_count()) {
      row.set_detail(absl::StrCat(program.test_count() - program.tests_size(),
                                  " tests were skipped after ", kTimeoutsShown, " timeouts"));
    }
    return absl::OkStatus();
  }

  const Task& task_;
  const HostTools host_;
  CodeCompiler& compiler_;
  const StopToken& stop_;
  v1::Submission judged_;
  std::vector<TestOutcome> tests_;
};

}  // namespace

absl::Status VerifySolutions(const Task& task, const HostTools& host,
                             const v1::VerifyProblemRequest& request, const RunsBySolution& timed,
                             absl::FunctionRef<void(int64_t, Row)> report, const StopToken& stop) {
  const std::vector<Solution>& own = task.solutions;
  CodeCompiler compiler(task, host);
  const int64_t count = std::ssize(own) + request.solutions_size();
  return ForEachInParallel(count, host.runner.slots(), [&](int64_t i) {
    SolutionChecker checker(task, host, compiler, stop);
    Row row;
    absl::Status status =
        i < std::ssize(own)
            ? checker.Check(own[i], timed.contains(&own[i]) ? timed.at(&own[i]) : SolutionRuns(),
                            row)
            : checker.Check(request.solutions(static_cast<int>(i - std::ssize(own))), row);
    RETURN_IF_ERROR(stop.Check());
    if (IsTransient(status)) return status;
    row.set_outcome(OutcomeOf(status));
    if (!status.ok()) row.set_detail(Printable(status.message()));
    report(i, std::move(row));
    return absl::OkStatus();
  });
}

}  // namespace assay
