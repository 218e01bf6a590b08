#include "server/grading/verify.h"

#include <array>
#include <string>
#include <vector>

#include "server/grading/check.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

// Seed n is tried at size n, which covers every size.
constexpr int kSeeds = Problem::kFullSize;

// Each check returns what it covered, or what is wrong.
using Finding = absl::StatusOr<std::string>;

absl::Status ExpectVerdict(Problem& problem, const Attempt& attempt, v1::Verdict expected,
                           std::string_view complaint, const StopToken& stop) {
  ASSIGN_OR_RETURN(const Ruling ruling, CheckAttempt(problem, attempt, stop));
  if (ruling.verdict == expected) return absl::OkStatus();
  return absl::InternalError(absl::StrCat(complaint, ruling.reason));
}

absl::Status CheckCase(Problem& problem, const absl::StatusOr<Case>& test, const StopToken& stop) {
  RETURN_IF_ERROR(test.status());
  const absl::Duration limit = FromProto(problem.description().limits().cpu_time());
  if (test->reference_time > limit) {
    return absl::InternalError("the reference solution is slower than the time limit");
  }
  RETURN_IF_ERROR(ExpectVerdict(problem, {.test = *test, .output = test->answer},
                                v1::VERDICT_ACCEPTED, "the reference answer is rejected: ", stop));
  return ExpectVerdict(problem, {.test = *test, .output = Content::Borrow("?! no answer !?\n")},
                       v1::VERDICT_WRONG_ANSWER, "nonsense is accepted", stop);
}

Finding CheckSamples(Problem& problem, const StopToken& stop) {
  int number = 0;
  for (const v1::Sample& sample : problem.description().samples()) {
    const std::string name = absl::StrCat("sample ", ++number);
    ASSIGN_OR_RETURN(const Case test,
                     InContext(name, problem.Solve({CleanInput(sample.input())}, stop).front()));
    RETURN_IF_ERROR(ExpectVerdict(
        problem, {.test = test, .output = Content::Borrow(sample.answer())}, v1::VERDICT_ACCEPTED,
        name + ": the reference disagrees with its answer: ", stop));
  }
  return absl::StrCat(number, " agree with the reference");
}

Finding CheckTests(Problem& problem, const StopToken& stop) {
  const auto& names = problem.description().tests();
  for (int i = 0; i < names.size(); ++i) {
    const absl::Status status = CheckCase(problem, problem.GetTest(i, stop), stop);
    if (!status.ok()) return InContext(names[i], status);
  }
  return absl::StrCat(names.size(), " are valid, accept the reference and reject nonsense");
}

Finding CheckGenerator(Problem& problem, const StopToken& stop) {
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const std::string name = absl::StrCat("seed ", seed, " at size ", seed);
    ASSIGN_OR_RETURN(std::string input, InContext(name, problem.Generate(seed, seed, stop)));
    const absl::Status status =
        CheckCase(problem, problem.Solve({std::move(input)}, stop).front(), stop);
    if (!status.ok()) return InContext(name, status);
  }
  return absl::StrCat(kSeeds, " inputs of every size are valid");
}

Finding CheckSeeds(Problem& problem, const StopToken& stop) {
  std::vector<std::string> hashes(kSeeds + 1);
  for (int seed = 1; seed <= kSeeds; ++seed) {
    ASSIGN_OR_RETURN(const std::string input, problem.Generate(seed, seed, stop));
    hashes[seed] = Sha256().Add(input).Finish();
  }
  problem.ReleaseIdle(absl::ZeroDuration());
  for (int seed = kSeeds; seed >= 1; --seed) {
    ASSIGN_OR_RETURN(const std::string input, problem.Generate(seed, seed, stop));
    if (hashes[seed] != Sha256().Add(input).Finish()) {
      return absl::InternalError(absl::StrCat("seed ", seed, " gave two different inputs"));
    }
  }
  return absl::StrCat(kSeeds, " give the same inputs in a new process and another order");
}

struct NamedCheck {
  std::string_view name;
  Finding (*run)(Problem&, const StopToken&);
};
constexpr std::array<NamedCheck, 4> kChecks = {{{.name = "samples", .run = CheckSamples},
                                                {.name = "tests", .run = CheckTests},
                                                {.name = "generator", .run = CheckGenerator},
                                                {.name = "seeds", .run = CheckSeeds}}};

}  // namespace

absl::Status Verify(Problem& problem, absl::FunctionRef<void(const v1::Verification&)> report,
                    const StopToken& stop) {
  v1::Verification verification;
  verification.set_problem(problem.description().id());
  verification.set_problem_revision(problem.description().revision());
  v1::Verification::Outcome outcome = v1::Verification::OUTCOME_PASSED;
  for (const auto& [name, run] : kChecks) {
    report(verification);
    const Finding finding = run(problem, stop);
    RETURN_IF_ERROR(stop.Check());
    v1::Verification::Check& check = *verification.add_checks();
    check.set_name(name);
    check.set_outcome(finding.ok() ? v1::Verification::OUTCOME_PASSED
                                   : v1::Verification::OUTCOME_FAILED);
    check.set_detail(finding.ok() ? *finding : Printable(finding.status().message()));
    if (!finding.ok()) outcome = check.outcome();
  }
  verification.set_outcome(outcome);
  report(verification);
  return absl::OkStatus();
}

}  // namespace assay
