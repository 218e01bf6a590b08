#include "server/grading/verify_data.h"

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "assay/v1/problem.pb.h"
#include "server/grading/check.h"
#include "server/grading/judge_program.h"
#include "server/grading/time_limit.h"
#include "server/os/parallel.h"
#include "server/status/status.h"
#include "server/text/content.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/wire/time.h"
namespace assay {
namespace {

// Each check returns what it covered, or what is wrong.
using Finding = absl::StatusOr<std::string>;

class Inspector {
 public:
  Inspector(Problem& problem, Toolchains& toolchains, const StopToken& stop)
      : problem_(problem), toolchains_(toolchains), stop_(stop) {}

  Finding Samples() {
    int number = 0;
    for (const v1::Sample& sample : description().samples()) {
      const std::string name = absl::StrCat("sample ", ++number);
      ASSIGN_OR_RETURN(
          const Case test,
          InContext(name, problem_.Solve({CleanInput(sample.input())}, stop_).front()));
      RETURN_IF_ERROR(InContext(name, Expect(true, test, Content::Borrow(sample.answer()),
                                             "the reference disagrees with its answer")));
    }
    return absl::StrCat(number, " agree with the reference");
  }

  Finding Tests() {
    RETURN_IF_ERROR(ForEachTest([&](const Case& test) { return CheckCase(test); }));
    return absl::StrCat(description().tests_size(),
                        " are valid, accept the reference and reject nonsense");
  }

  // Seed n is tried at size n, which covers every size.
  Finding Generator() {
    for (int seed = 1; seed <= Problem::kFullSize; ++seed) {
      const auto check = [&] {
        ASSIGN_OR_RETURN(std::string input, Generate(seed));
        ASSIGN_OR_RETURN(const Case test, problem_.Solve({std::move(input)}, stop_).front());
        return CheckCase(test);
      };
      RETURN_IF_ERROR(InContext(absl::StrCat("seed ", seed, " at size ", seed), check()));
    }
    return absl::StrCat(Problem::kFullSize, " inputs of every size are valid");
  }

  Finding Seeds() {
    std::vector<std::string> hashes(Problem::kFullSize + 1);
    for (int seed = 1; seed <= Problem::kFullSize; ++seed) {
      ASSIGN_OR_RETURN(const std::string input, Generate(seed));
      hashes[seed] = Sha256().Add(input).Finish();
    }
    problem_.ReleaseIdle(absl::ZeroDuration());
    for (int seed = Problem::kFullSize; seed >= 1; --seed) {
      ASSIGN_OR_RETURN(const std::string input, Generate(seed));
      if (hashes[seed] != Sha256().Add(input).Finish()) {
        return absl::InternalError(absl::StrCat("seed ", seed, " gave two different inputs"));
      }
    }
    return absl::StrCat(Problem::kFullSize,
                        " give the same inputs in a new process and another order");
  }

  Finding Programs() {
    RETURN_IF_ERROR(CompileTools(problem_, toolchains_.slots(), stop_));
    return absl::StrCat(jury().Tools().size(), " of the jury's compile");
  }

  Finding Inputs() {
    if (!jury().has_validator()) {
      return absl::FailedPreconditionError("there is no input validator that can run");
    }
    RETURN_IF_ERROR(ForEachTest([&](const Case& test) { return jury().Validate(test, stop_); }));
    return absl::StrCat(description().tests_size(), " are valid");
  }

  // A checker may want something else in its answer files than an output, so only the solutions
  // can show that it accepts what it should.
  Finding Checker() {
    if (!description().has_checker() || description().interactive() || jury().terms().passes > 1) {
      return "";
    }
    std::atomic<bool> rejects = false;
    RETURN_IF_ERROR(ForEachTest([&](const Case& test) {
      if (rejects) return absl::OkStatus();
      ASSIGN_OR_RETURN(const Ruling ruling,
                       CheckAttempt(problem_, {.test = test, .output = Nonsense()}, stop_));
      if (ruling.verdict != v1::VERDICT_ACCEPTED) rejects = true;
      return absl::OkStatus();
    }));
    if (rejects) return "it rejects nonsense";
    return absl::InternalError("it accepts nonsense on every test");
  }

  Finding Probes() {
    ASSIGN_OR_RETURN(const std::vector<Probe> probes, jury().Probes(stop_));
    for (const Probe& probe : probes) RETURN_IF_ERROR(InContext(probe.name, CheckProbe(probe)));
    return probes.empty() ? "" : absl::StrCat(probes.size(), " are told apart as they should be");
  }

  Finding TimeLimit() {
    ASSIGN_OR_RETURN(const v1::Limits limits, LimitsOf(problem_, toolchains_, stop_));
    return absl::StrCat(
        absl::ToDoubleSeconds(FromProto(limits.cpu_time())), " s, ",
        description().limits().has_cpu_time() ? "as stated" : "derived from the solutions");
  }

  Finding LeftOut() {
    if (jury().terms().left_out.empty()) return "";
    return absl::FailedPreconditionError(absl::StrJoin(jury().terms().left_out, "; "));
  }

 private:
  static Content Nonsense() { return Content::Borrow("?! no answer !?\n"); }

  const v1::Problem& description() const { return problem_.description(); }
  Jury& jury() const { return *problem_.jury(); }

  absl::StatusOr<std::string> Generate(int seed) {
    ASSIGN_OR_RETURN(Generated made,
                     problem_.Generate({.seed = static_cast<uint64_t>(seed), .size = seed}, stop_));
    return std::move(made.input);
  }

  absl::Status ForEachTest(absl::FunctionRef<absl::Status(const Case&)> check) {
    return ForEachInParallel(description().tests_size(), toolchains_.slots(), [&](int64_t i) {
      ASSIGN_OR_RETURN(const Case test, problem_.GetTest(static_cast<int>(i), stop_));
      return InContext("test " + description().tests(static_cast<int>(i)), check(test));
    });
  }

  absl::Status Expect(bool accepted, const Case& test, const Content& output,
                      std::string_view complaint) {
    ASSIGN_OR_RETURN(const Ruling ruling,
                     CheckAttempt(problem_, {.test = test, .output = output}, stop_));
    if (Passes(ruling.verdict) == accepted) return absl::OkStatus();
    return absl::InternalError(
        absl::StrCat(complaint, ruling.reason.empty() ? "" : ": ", ruling.reason));
  }

  absl::Status CheckCase(const Case& test) {
    if (test.reference_time > FromProto(description().limits().cpu_time())) {
      return absl::InternalError("the reference solution is slower than the time limit");
    }
    RETURN_IF_ERROR(Expect(true, test, test.answer, "the reference answer is rejected"));
    return Expect(false, test, Nonsense(), "nonsense is accepted");
  }

  absl::Status CheckProbe(const Probe& probe) {
    if (probe.output) {
      return Expect(probe.is_valid, probe.test, *probe.output,
                    probe.is_valid ? "this output is rejected" : "this output is accepted");
    }
    absl::Status valid = jury().Validate(probe.test, stop_);
    if (probe.is_valid) return valid;
    if (valid.ok()) return absl::InternalError("no validator rejects this input");
    return absl::IsInvalidArgument(valid) ? absl::OkStatus() : valid;
  }

  Problem& problem_;
  Toolchains& toolchains_;
  const StopToken& stop_;
};

// One that returns "" does not apply to the problem.
struct NamedCheck {
  std::string_view name;
  Finding (Inspector::*run)();
};

constexpr NamedCheck kPluginChecks[] = {{.name = "samples", .run = &Inspector::Samples},
                                        {.name = "tests", .run = &Inspector::Tests},
                                        {.name = "generator", .run = &Inspector::Generator},
                                        {.name = "seeds", .run = &Inspector::Seeds}};
constexpr NamedCheck kPackageChecks[] = {{.name = "programs", .run = &Inspector::Programs},
                                         {.name = "inputs", .run = &Inspector::Inputs},
                                         {.name = "checker", .run = &Inspector::Checker},
                                         {.name = "validator tests", .run = &Inspector::Probes},
                                         {.name = "time limit", .run = &Inspector::TimeLimit},
                                         {.name = "other parts", .run = &Inspector::LeftOut}};

}  // namespace

v1::Verification::Outcome OutcomeOf(const absl::Status& status) {
  if (absl::IsFailedPrecondition(status)) return v1::Verification::OUTCOME_SKIPPED;
  return status.ok() ? v1::Verification::OUTCOME_PASSED : v1::Verification::OUTCOME_FAILED;
}

absl::Status VerifyData(Problem& problem, Toolchains& toolchains,
                        absl::FunctionRef<void(v1::Verification::Check)> report,
                        const StopToken& stop) {
  Inspector inspector(problem, toolchains, stop);
  std::span<const NamedCheck> checks = kPluginChecks;
  if (problem.jury() != nullptr) checks = kPackageChecks;
  for (const auto& [name, run] : checks) {
    const Finding finding = (inspector.*run)();
    RETURN_IF_ERROR(stop.Check());
    if (finding.ok() && finding->empty()) continue;
    v1::Verification::Check check;
    check.set_name(name);
    check.set_outcome(OutcomeOf(finding.status()));
    check.set_detail(finding.ok() ? *finding : Printable(finding.status().message()));
    report(std::move(check));
  }
  return absl::OkStatus();
}

}  // namespace assay
