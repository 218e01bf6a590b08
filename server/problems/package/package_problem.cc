#include "server/problems/package/package_problem.h"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "assay/v1/problem.pb.h"
#include "server/languages/language.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/problems/jury.h"
#include "server/problems/package/package_files.h"
#include "server/problems/package/referee.h"
#include "server/problems/package/workshop.h"
#include "server/problems/problem.h"
#include "server/sandbox/run.h"
#include "server/status/status.h"
#include "server/text/content.h"
#include "server/text/decode.h"

namespace assay {
namespace {

// Validators count every space, and people's editors do not.
std::string Tidy(std::string_view input) {
  std::string tidy;
  for (const std::string_view line : absl::StrSplit(input, '\n', absl::SkipWhitespace())) {
    absl::StrAppend(
        &tidy, absl::StrJoin(absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty()), " "),
        "\n");
  }
  return tidy;
}

class PackageProblem final : public Problem, public Jury {
 public:
  PackageProblem(Package package, PackageFiles files, std::shared_ptr<const void> source,
                 Toolchains& toolchains)
      : package_(std::move(package)),
        workshop_(package_, std::move(files), std::move(source), toolchains),
        referee_(package_, workshop_) {}

  const v1::Problem& description() const override { return package_.description; }

  Results<Case> Solve(std::vector<std::string> inputs, const StopToken& stop) override {
    Results<Case> cases;
    for (const std::string& input : inputs) cases.push_back(SolveOne(input, stop));
    return cases;
  }

  absl::StatusOr<Generated> Generate(const Recipe& recipe, const StopToken& stop) override {
    const std::vector<Command>& commands = package_.seeded_commands;
    if (commands.empty()) {
      return absl::FailedPreconditionError(description().id() +
                                           " has no generator that takes a seed");
    }
    const size_t reach = ((commands.size() * recipe.size) + kFullSize - 1) / kFullSize;
    Command command = commands[recipe.seed % reach];
    // Generators read their seed as an int.
    command.arguments.push_back(absl::StrCat(recipe.seed % (uint64_t{1} << 31)));
    ASSIGN_OR_RETURN(std::string input, RunCommand(command, stop));
    return Generated{.input = std::move(input)};
  }

  absl::StatusOr<Case> GetTest(int index, const StopToken& stop) override {
    const PackageTest& test = package_.tests[index];
    return JudgeFailure("test " + test.name, MakeCase(test, stop));
  }

  Results<Ruling> RunChecker(std::span<const Attempt> attempts, const StopToken& stop) override {
    Results<Ruling> rulings;
    for (const Attempt& attempt : attempts) rulings.push_back(referee_.Check(attempt, stop));
    return rulings;
  }

  Jury* jury() override { return this; }
  // The catalog drops an idle package whole.
  void ReleaseIdle(absl::Duration /*age*/) override {}

  const Terms& terms() const override { return package_.terms; }
  bool has_validator() const override { return !package_.validators.empty(); }

  absl::Status Validate(const Case& test, const StopToken& stop) override {
    return referee_.Validate(test, stop);
  }

  absl::StatusOr<std::vector<Probe>> Probes(const StopToken& stop) override {
    std::vector<Probe> probes;
    for (const auto& [test, output, is_valid] : package_.probes) {
      Probe probe = {.name = test.name, .is_valid = is_valid};
      ASSIGN_OR_RETURN(probe.test, MakeCase(test, stop));
      if (output) {
        ASSIGN_OR_RETURN(probe.output, workshop_.File(*output, stop));
      }
      probes.push_back(std::move(probe));
    }
    return probes;
  }

  absl::StatusOr<Trial> Interact(const Case& test, const RunSpec& program,
                                 const StopToken& stop) override {
    ASSIGN_OR_RETURN(Trial trial, referee_.Interact(test, program, stop));
    if (!trial.ruling || !Passes(trial.ruling->verdict) || package_.checkers.empty()) return trial;
    ASSIGN_OR_RETURN(
        Ruling checked,
        referee_.Check({.test = test, .output = Content::Borrow(trial.run.output)}, stop));
    // A checker that merely agrees leaves the interactor's points.
    if (checked.score || checked.verdict != v1::VERDICT_ACCEPTED) trial.ruling = std::move(checked);
    return trial;
  }

  absl::StatusOr<Grade> RunGrader(const Group& group, std::span<const Grade> members,
                                  const StopToken& stop) override {
    return referee_.RunGrader(group, members, stop);
  }

  absl::StatusOr<Language*> LanguageOf(const Code& code, const StopToken& stop) override {
    return workshop_.LanguageOf(code, stop);
  }

  absl::StatusOr<Build> Compile(const Code& code, const StopToken& stop) override {
    return workshop_.Compile(code, stop);
  }

  std::vector<Code> Tools() const override {
    std::vector<Code> tools;
    for (const auto* some : {&package_.validators, &package_.checkers, &package_.generators}) {
      tools.insert(tools.end(), some->begin(), some->end());
    }
    if (package_.interactor) tools.push_back(*package_.interactor);
    if (package_.grader) tools.push_back(*package_.grader);
    return tools;
  }

 private:
  absl::StatusOr<Case> SolveOne(const std::string& input, const StopToken& stop) {
    if (package_.terms.passes > 1) {
      return absl::FailedPreconditionError(description().id() +
                                           " is multi-pass, so a new input gets no answer");
    }
    Case test = {.input = Content::Own(input), .settings = &package_.usual_settings};
    if (has_validator()) {
      absl::Status valid = Validate(test, stop);
      if (absl::IsInvalidArgument(valid) && Tidy(input) != input) {
        test.input = Content::Own(Tidy(input));
        valid = Validate(test, stop);
      }
      RETURN_IF_ERROR(valid);
    }
    ASSIGN_OR_RETURN(RunResult run, RunReference(test, stop));
    test.answer = Content::Own(std::move(run.output));
    test.reference_time = run.cpu_time;
    return test;
  }

  absl::StatusOr<Case> MakeCase(const PackageTest& planned, const StopToken& stop) {
    Case test = {.settings = &planned.settings};
    const auto generate = [&] { return RunCommand(planned.command, stop); };
    const auto solve = [&]() -> absl::StatusOr<std::string> {
      // An answer to an invalid input could be anything.
      if (has_validator()) RETURN_IF_ERROR(Validate(test, stop));
      ASSIGN_OR_RETURN(RunResult run, RunReference(test, stop));
      return std::move(run.output);
    };
    ASSIGN_OR_RETURN(test.input, planned.input.empty()
                                     ? workshop_.Cached("input " + planned.name, generate, stop)
                                     : workshop_.File(planned.input, stop));
    ASSIGN_OR_RETURN(test.answer, planned.answer.empty()
                                      ? workshop_.Cached("answer " + planned.name, solve, stop)
                                      : workshop_.File(planned.answer, stop));
    return test;
  }

  absl::StatusOr<std::string> RunCommand(const Command& command, const StopToken& stop) {
    const Code& generator = package_.generators[command.generator];
    ASSIGN_OR_RETURN(const RunSpec spec, workshop_.Spec(generator, command.arguments, stop));
    ASSIGN_OR_RETURN(const RunResult run, workshop_.Run(spec, {}, stop));
    if (!run.succeeded()) return workshop_.Blame(generator, run);
    return CleanText(run.output);
  }

  absl::StatusOr<RunResult> RunReference(const Case& test, const StopToken& stop) {
    absl::Status first_failure;
    for (const Code& reference : package_.references) {
      const absl::StatusOr<RunSpec> spec =
          workshop_.Spec(reference, test.settings->arguments, stop);
      if (IsTransient(spec.status())) return spec.status();
      first_failure.Update(spec.status());
      if (!spec.ok()) continue;
      ASSIGN_OR_RETURN(RunResult run, Play(*spec, test, stop));
      if (!run.succeeded()) return workshop_.Blame(reference, run);
      return run;
    }
    RETURN_IF_ERROR(first_failure);
    return absl::FailedPreconditionError(description().id() + " has no reference solution");
  }

  absl::StatusOr<RunResult> Play(const RunSpec& reference, const Case& test,
                                 const StopToken& stop) {
    if (!package_.interactor) return workshop_.Run(reference, test.input, stop);
    ASSIGN_OR_RETURN(Trial trial, referee_.Interact(test, reference, stop));
    if (!trial.ruling || Passes(trial.ruling->verdict)) return std::move(trial.run);
    return absl::InternalError("the interactor rejects the reference: " + trial.ruling->reason);
  }

  const Package package_;
  Workshop workshop_;
  const Referee referee_;
};

}  // namespace

std::shared_ptr<Problem> MakePackageProblem(Package package, PackageFiles files,
                                            std::shared_ptr<const void> source,
                                            Toolchains& toolchains) {
  return std::make_shared<PackageProblem>(std::move(package), std::move(files), std::move(source),
                                          toolchains);
}

}  // namespace assay
