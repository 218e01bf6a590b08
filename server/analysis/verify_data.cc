#include "server/analysis/verify_data.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "assay/v1/problem.pb.h"
#include "server/analysis/verify_inputs.h"
#include "server/analysis/verify_state.h"
#include "server/judging/check.h"
#include "server/judging/judge_program.h"
#include "server/judging/score.h"
#include "server/judging/time_limit.h"
#include "server/jury/code_compiler.h"
#include "server/os/parallel.h"
#include "server/status/status.h"
#include "server/text/content.h"
#include "server/text/counted.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/wire/time.h"
namespace assay {
namespace {

// Each check returns what it covered, or what is wrong.
using Finding = absl::StatusOr<std::string>;

class DataChecker {
 public:
  DataChecker(const Task& task, const HostTools& host, RunsBySolution& timed, const StopToken& stop)
      : task_(task), host_(host), timed_(timed), stop_(stop) {}

  Finding Samples() {
    if (description().interactive()) return "";
    int number = 0;
    for (const v1::Sample& sample : description().samples()) {
      const std::string name = absl::StrCat("sample ", ++number);
      ASSIGN_OR_RETURN(
          const Case test,
          InContext(name, task_.jury->Solve({CleanInput(sample.input())}, stop_).front()));
      RETURN_IF_ERROR(InContext(name, Expect(true, test, Content::Borrow(sample.answer()),
                                             "the reference disagrees with its answer")));
    }
    return "the reference agrees with " + Counted(number, "sample");
  }

  Finding Tests() {
    std::atomic<bool> answers = description().interactive() || description().has_checker();
    RETURN_IF_ERROR(ForEachTest([&](const Test& declared, const Case& test) {
      if (test.answer.Size() > 0) answers = true;
      if (declared.given_answer) return CheckGivenCase(test);
      return CheckCase(test, std::holds_alternative<Recipe>(declared.input));
    }));
    if (!answers) {
      return ProblemError("every answer is empty; Solve must return it, or give it to its Writer");
    }
    return absl::StrCat(
        Counted(description().tests_size(), "valid test"),
        description().interactive() ? "; each rejects" : "; each accepts the reference and rejects",
        " nonsense");
  }

  // Seed n is tried at size n, which covers every size.
  Finding Generator() {
    RETURN_IF_ERROR(ForEachSeed([&](int seed) {
      const auto check = [&] {
        ASSIGN_OR_RETURN(std::string input, Generate(seed));
        ASSIGN_OR_RETURN(const Case test, task_.jury->Solve({std::move(input)}, stop_).front());
        return CheckCase(test, /*is_generated=*/true);
      };
      return InContext(absl::StrCat("seed ", seed, " at size ", seed), check());
    }));
    return absl::StrCat(kFullSize, " inputs of every size are valid");
  }

  Finding Seeds() {
    std::vector<std::string> hashes(kFullSize + 1);
    RETURN_IF_ERROR(ForEachSeed([&](int seed) {
      ASSIGN_OR_RETURN(const std::string input, Generate(seed));
      hashes[seed] = Sha256().Add(input).Finish();
      return absl::OkStatus();
    }));
    task_.jury->ReleaseIdle(absl::ZeroDuration());
    RETURN_IF_ERROR(ForEachSeed([&](int from_last) {
      const int seed = kFullSize + 1 - from_last;
      ASSIGN_OR_RETURN(const std::string input, Generate(seed));
      if (hashes[seed] == Sha256().Add(input).Finish()) return absl::OkStatus();
      return ProblemError(absl::StrCat("seed ", seed, " gave two different inputs"));
    }));
    return absl::StrCat(kFullSize, " give the same inputs in a new process and another order");
  }

  Finding State() { return VerifyState(task_, stop_); }
  Finding Subtasks() { return VerifySubtasks(task_, stop_); }
  Finding Bounds() { return VerifyBounds(task_, stop_); }

  Finding Allowances() {
    for (const auto& [id, allowance] : description().allowances()) {
      RETURN_IF_ERROR(host_.languages.Choose(id, "").status());
    }
    return "";
  }

  Finding Programs() {
    RETURN_IF_ERROR(Needed(CompileAll(task_, task_.programs.Deciding(), host_, stop_)));
    const std::vector<Code> programs = task_.programs.AllButReferences();
    RETURN_IF_ERROR(CompileAll(task_, programs, host_, stop_));
    return absl::StrCat("compiled ", Counted(std::ssize(programs), "program"), " of the jury");
  }

  Finding Harnesses() {
    if (!description().has_harness()) return "";
    ASSIGN_OR_RETURN(const std::vector<std::string> untried, CheckHarnesses(task_, host_, stop_));
    if (untried.empty()) return "each compiles with a solution";
    return absl::FailedPreconditionError("no solution can try the one for " +
                                         absl::StrJoin(untried, ", "));
  }

  Finding Inputs() {
    RETURN_IF_ERROR(Needed(ForEachTest([](const Test&, const Case&) { return absl::OkStatus(); })));
    if (!task_.has_validator) {
      return absl::FailedPreconditionError("there is no input validator that can run");
    }
    // A validator whose language this host lacks says nothing about the inputs.
    RETURN_IF_ERROR(CompileAll(task_, task_.programs.validators, host_, stop_));
    RETURN_IF_ERROR(
        ForEachTest([&](const Test&, const Case& test) { return jury().Validate(test, stop_); }));
    return absl::StrCat("validated ", Counted(description().tests_size(), "input"));
  }

  // A checker may want something else in its answer files than an output, so only the solutions
  // can show that it accepts what it should.
  Finding Checker() {
    if (!CanRunASolution()) RETURN_IF_ERROR(TryInteractorAndGrader());
    if (!description().has_checker() || description().interactive() || task_.passes > 1) {
      return "";
    }
    std::atomic<bool> rejects = false;
    RETURN_IF_ERROR(ForEachTest([&](const Test&, const Case& test) {
      if (rejects) return absl::OkStatus();
      ASSIGN_OR_RETURN(const CheckResult result,
                       CheckOutput(task_, {.test = test, .output = Nonsense()}, stop_));
      if (result.verdict != v1::VERDICT_ACCEPTED) rejects = true;
      return absl::OkStatus();
    }));
    if (rejects) return "it rejects nonsense";
    return ProblemError("it accepts nonsense on every test");
  }

  Finding ValidatorTests() {
    const std::vector<ValidatorTest>& tests = task_.validator_tests;
    for (const ValidatorTest& test : tests)
      RETURN_IF_ERROR(InContext(test.test.name, RunValidatorTest(test)));
    return tests.empty() ? "" : "passed " + Counted(std::ssize(tests), "test");
  }

  Finding TimeLimit() {
    const absl::StatusOr<v1::Limits> limits = LimitsOf(task_, host_, stop_, &timed_);
    RETURN_IF_ERROR(Needed(limits.status()));
    return absl::StrCat(
        absl::ToDoubleSeconds(FromProto(limits->cpu_time())), " s, ",
        description().limits().has_cpu_time() ? "as stated" : "derived from the solutions");
  }

  Finding Format() {
    if (task_.broken_rules.empty()) return "";
    return ProblemError(absl::StrJoin(task_.broken_rules, "; "));
  }

  Finding LeftOut() {
    if (task_.left_out.empty()) return "";
    return absl::FailedPreconditionError(absl::StrJoin(task_.left_out, "; "));
  }

 private:
  // What judging needs is never skipped: without it, the problem has failed.
  static absl::Status Needed(const absl::Status& status) {
    return absl::IsFailedPrecondition(status) ? ProblemError(status.message()) : status;
  }

  static Content Nonsense() { return Content::Borrow("?! no answer !?\n"); }
  static RunSpec NonsenseProgram() { return {.arguments = {"/bin/echo", "?! no answer !?"}}; }

  const v1::Problem& description() const { return task_.description; }
  Jury& jury() const { return *task_.jury; }

  bool CanRunASolution() const {
    const CodeCompiler compiler(task_, host_);
    return std::ranges::any_of(task_.solutions, [&](const Solution& solution) {
      return compiler.LanguageOf(solution.code, stop_).ok();
    });
  }

  // Any result will do, but for the jury's error.
  absl::Status TryInteractorAndGrader() {
    if (description().interactive() || task_.passes > 1) {
      const auto first = std::ranges::find_if(
          task_.tests, [](const Test& test) { return !test.settings.is_static; });
      ASSIGN_OR_RETURN(const Case test,
                       LoadTest(task_, static_cast<int>(first - task_.tests.begin()), stop_));
      RETURN_IF_ERROR(
          description().interactive()
              ? jury().Interact(test, NonsenseProgram(), stop_).status()
              : CheckOutput(task_, {.test = test, .output = Nonsense()}, stop_).status());
    }
    v1::TestResult wrong;
    wrong.set_verdict(v1::VERDICT_WRONG_ANSWER);
    return ScoreTests(task_, [&](int) { return wrong; }, [] { return false; }, stop_).status();
  }

  absl::StatusOr<std::string> Generate(int seed) {
    ASSIGN_OR_RETURN(
        Generated made,
        task_.jury->Generate({.seed = static_cast<uint64_t>(seed), .size = seed}, stop_));
    return std::move(made.input);
  }

  absl::Status ForEachSeed(absl::FunctionRef<absl::Status(int)> check) {
    return ForEachInParallel(kFullSize, host_.runner.slots(),
                             [&](int64_t i) { return check(static_cast<int>(i) + 1); });
  }

  absl::Status ForEachTest(absl::FunctionRef<absl::Status(const Test&, const Case&)> check) {
    return ForEachInParallel(description().tests_size(), host_.runner.slots(), [&](int64_t i) {
      if (task_.tests[i].settings.is_static) return absl::OkStatus();
      ASSIGN_OR_RETURN(const Case test, LoadTest(task_, static_cast<int>(i), stop_));
      return InContext("test " + description().tests(static_cast<int>(i)),
                       check(task_.tests[i], test));
    });
  }

  absl::Status Expect(bool accepted, const Case& test, const Content& output,
                      std::string_view complaint) {
    ASSIGN_OR_RETURN(const CheckResult result,
                     CheckOutput(task_, {.test = test, .output = output}, stop_));
    if (Passes(result.verdict) == accepted) return absl::OkStatus();
    return ProblemError(absl::StrCat(complaint, result.reason.empty() ? "" : ": ", result.reason));
  }

  absl::Status CheckCase(const Case& test, bool is_generated) {
    if (is_generated && test.had_other_lines) {
      return ProblemError(
          "it is written with other empty lines than Parse reads, so hacks would differ from "
          "tests; an empty line takes EmptyLine, or a list of no values");
    }
    if (description().interactive()) {
      ASSIGN_OR_RETURN(const CheckedRun checked, jury().Interact(test, NonsenseProgram(), stop_));
      const bool passes = checked.check && Passes(checked.check->verdict);
      return passes ? ProblemError("nonsense is accepted") : absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const TimeScale scale, host_.timing.Scale());
    if (test.reference_time > FromProto(ReferenceLimits(task_).cpu_time()) * scale.factor) {
      return ProblemError("the reference solution is slower than the time limit");
    }
    RETURN_IF_ERROR(Expect(true, test, test.answer, "the reference answer is rejected"));
    return Expect(false, test, Nonsense(), "nonsense is accepted");
  }

  // For a test that an operator put with its answer.
  absl::Status CheckGivenCase(const Case& given) {
    ASSIGN_OR_RETURN(std::string input, given.input.Read(given.input.Size()));
    ASSIGN_OR_RETURN(const Case solved, jury().Solve({std::move(input)}, stop_).front());
    RETURN_IF_ERROR(CheckCase(solved, /*is_generated=*/false));
    if (description().interactive()) return absl::OkStatus();
    return Expect(true, given, solved.answer, "the reference disagrees with its answer");
  }

  absl::Status RunValidatorTest(const ValidatorTest& expected) {
    ASSIGN_OR_RETURN(const Case test, jury().MakeTest(expected.test, stop_));
    if (expected.output) {
      ASSIGN_OR_RETURN(const Content output, task_.files->Open(*expected.output, stop_));
      return Expect(expected.is_valid, test, output,
                    expected.is_valid ? "this output is rejected" : "this output is accepted");
    }
    absl::Status valid = jury().Validate(test, stop_);
    if (expected.is_valid) return valid;
    if (valid.ok()) return ProblemError("no validator rejects this input");
    return absl::IsInvalidArgument(valid) && !IsTransient(valid) ? absl::OkStatus() : valid;
  }

  const Task& task_;
  const HostTools host_;
  RunsBySolution& timed_;
  const StopToken& stop_;
};

struct NamedCheck {
  DataCheck check;
  std::string_view name;
  // Returns "" if it does not apply to the task.
  Finding (DataChecker::*run)();
  bool only_warns = false;
};

constexpr NamedCheck kDataChecks[] = {
    {.check = DataCheck::kSamples, .name = "samples", .run = &DataChecker::Samples},
    {.check = DataCheck::kTests, .name = "tests", .run = &DataChecker::Tests},
    {.check = DataCheck::kGenerator, .name = "generator", .run = &DataChecker::Generator},
    {.check = DataCheck::kSeeds, .name = "seeds", .run = &DataChecker::Seeds},
    {.check = DataCheck::kState, .name = "state", .run = &DataChecker::State},
    {.check = DataCheck::kSubtasks, .name = "subtasks", .run = &DataChecker::Subtasks},
    {.check = DataCheck::kBounds,
     .name = "bounds",
     .run = &DataChecker::Bounds,
     .only_warns = true},
    {.check = DataCheck::kAllowances,
     .name = "allowances",
     .run = &DataChecker::Allowances,
     .only_warns = true},
    {.check = DataCheck::kPrograms, .name = "programs", .run = &DataChecker::Programs},
    {.check = DataCheck::kHarnesses, .name = "harnesses", .run = &DataChecker::Harnesses},
    {.check = DataCheck::kInputs, .name = "inputs", .run = &DataChecker::Inputs},
    {.check = DataCheck::kChecker, .name = "checker", .run = &DataChecker::Checker},
    {.check = DataCheck::kValidatorTests,
     .name = "validator tests",
     .run = &DataChecker::ValidatorTests},
    {.check = DataCheck::kTimeLimit, .name = "time limit", .run = &DataChecker::TimeLimit},
    {.check = DataCheck::kFormat, .name = "format", .run = &DataChecker::Format},
    {.check = DataCheck::kNothingLeftOut, .name = "other parts", .run = &DataChecker::LeftOut},
};

}  // namespace

v1::Verification::Outcome OutcomeOf(const absl::Status& status) {
  if (absl::IsFailedPrecondition(status)) return v1::Verification::OUTCOME_SKIPPED;
  return status.ok() ? v1::Verification::OUTCOME_PASSED : v1::Verification::OUTCOME_FAILED;
}

absl::Status VerifyData(const Task& task, const HostTools& host, RunsBySolution& timed,
                        absl::FunctionRef<void(v1::Verification::Check)> report,
                        const StopToken& stop) {
  DataChecker checker(task, host, timed, stop);
  for (const DataCheck wanted : task.data_checks) {
    const NamedCheck& named = *std::ranges::find(kDataChecks, wanted, &NamedCheck::check);
    const Finding finding = (checker.*named.run)();
    if (IsTransient(finding.status())) return finding.status();
    RETURN_IF_ERROR(stop.Check());
    if (finding.ok() && finding->empty()) continue;
    v1::Verification::Check check;
    check.set_name(named.name);
    check.set_outcome(named.only_warns && !finding.ok() ? v1::Verification::OUTCOME_WARNING
                                                        : OutcomeOf(finding.status()));
    check.set_detail(finding.ok() ? *finding : Printable(finding.status().message()));
    report(std::move(check));
  }
  return absl::OkStatus();
}

}  // namespace assay
