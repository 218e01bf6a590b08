#include "server/jury/sandboxed_jury.h"

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "server/jury/conventions.h"
#include "server/jury/lone_run.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

constexpr int64_t kMaxTestBytes = 1024 * kMiB;

// Drops blank lines and extra spaces, which validators reject and people do not see.
std::string NormaliseSpaces(std::string_view input) {
  std::string normal;
  for (const std::string_view line : absl::StrSplit(input, '\n', absl::SkipWhitespace())) {
    absl::StrAppend(
        &normal,
        absl::StrJoin(absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty()), " "), "\n");
  }
  return normal;
}

// Passes `text` on if it has that hash, or none is expected.
absl::StatusOr<std::string> WithHash(std::string_view expected, std::string_view what,
                                     std::string text) {
  if (expected.empty() || Sha256().Add(text).Finish() == expected) return text;
  return ProblemError(absl::StrCat(what, " does not have the hash that the package states"));
}

class SandboxedJury final : public Jury {
 public:
  SandboxedJury(const Task& task, const HostTools& host)
      : id_(task.id()),
        revision_(task.revision()),
        is_multi_pass_(task.passes > 1 &&
                       task.programs.second_run == JuryPrograms::SecondRun::kNone),
        program_files_(ProgramFiles::Of(task)),
        usual_settings_(task.usual_settings),
        files_(task.files),
        host_(host),
        calls_(task, host) {}

  absl::StatusOr<Case> MakeTest(const Test& planned, const StopToken& stop) override {
    return InContext("test " + planned.name, MakeCase(planned, stop));
  }

  Results<Case> Solve(std::vector<std::string> inputs, const StopToken& stop) override {
    Results<Case> cases;
    for (const std::string& input : inputs) cases.push_back(SolveOne(input, stop));
    return cases;
  }

  absl::Status Validate(const Case& test, const StopToken& stop) override {
    return calls_.Validate(test, stop);
  }

  absl::StatusOr<Generated> Generate(const Recipe& recipe, const StopToken& stop) override {
    const std::vector<GeneratorCall>& calls = programs().seeded_calls;
    const size_t usable_calls = ((calls.size() * recipe.size) + kFullSize - 1) / kFullSize;
    GeneratorCall call = calls[recipe.seed % usable_calls];
    // Generators read their seed as an int.
    const std::string seed = absl::StrCat(recipe.seed % (uint64_t{1} << 31));
    int places = 0;
    for (std::string& argument : call.arguments)
      places += absl::StrReplaceAll({{kSeedMark, seed}}, &argument);
    if (places == 0) call.arguments.push_back(seed);
    ASSIGN_OR_RETURN(std::string input, RunGenerator(call, stop));
    return Generated{.input = std::move(input)};
  }

  Results<CheckResult> Check(std::span<const OutputToCheck> outputs,
                             const StopToken& stop) override {
    Results<CheckResult> results;
    for (const OutputToCheck& output : outputs) results.push_back(calls_.Check(output, stop));
    return results;
  }

  absl::StatusOr<CheckedRun> Interact(const Case& test, const RunSpec& program,
                                      const StopToken& stop) override {
    if (has_manager()) return calls_.Communicate(test, program, /*calls_checker=*/true, stop);
    ASSIGN_OR_RETURN(CheckedRun checked, RunUnchecked(test, program, stop));
    const bool is_last = checked.check && checked.check->next_pass == nullptr;
    if (!is_last || !Passes(checked.check->verdict) || programs().checkers.empty()) return checked;
    ASSIGN_OR_RETURN(
        CheckResult result,
        calls_.Check({.test = test, .output = Content::Borrow(checked.run.output)}, stop));
    // The interactor's result stands if the checker accepts without giving points.
    if (result.score || result.verdict != v1::VERDICT_ACCEPTED) checked.check = std::move(result);
    return checked;
  }

  absl::StatusOr<Grade> GradeGroup(const Group& group, std::span<const Grade> members,
                                   const StopToken& stop) override {
    return calls_.GradeGroup(group, members, stop);
  }

  absl::StatusOr<double> ScoreProgram(std::span<const ScoredTest> tests,
                                      const StopToken& stop) override {
    return calls_.ScoreProgram(tests, stop);
  }

  absl::StatusOr<CheckResult> CheckSource(const Case& test, const ProgramSource& program,
                                          const StopToken& stop) override {
    return calls_.CheckSource(test, program, stop);
  }

 private:
  const JuryPrograms& programs() const { return calls_.programs(); }
  bool has_validator() const { return !programs().validators.empty(); }
  bool has_manager() const { return programs().convention == JuryPrograms::Convention::kCms; }
  bool trims_answers() const {
    return programs().trims_for_checkers && !programs().checkers.empty();
  }

  // The result of `make`, which runs only if no earlier one of this name and revision is cached.
  absl::StatusOr<Content> Cached(std::string_view name,
                                 absl::FunctionRef<absl::StatusOr<std::string>()> make,
                                 const StopToken& stop) {
    return host_.cache.GetText(Sha256().AddField(revision_).AddField(name).Finish(), make, stop);
  }

  absl::StatusOr<Case> MakeCase(const Test& declared, const StopToken& stop) {
    if (const Content* const text = std::get_if<Content>(&declared.input)) {
      ASSIGN_OR_RETURN(const std::string input, text->Read(kMaxTestBytes));
      return SolveOne(input, stop);
    }
    Case test = {.settings = &declared.settings};
    for (const auto& [name, file] : declared.files) {
      ASSIGN_OR_RETURN(test.files[name], files_->Open(file, stop));
    }
    const auto generate = [&]() -> absl::StatusOr<std::string> {
      ASSIGN_OR_RETURN(std::string input,
                       RunGenerator(std::get<GeneratorCall>(declared.input), stop));
      return WithHash(declared.input_hash, "the generated input", std::move(input));
    };
    const auto solve = [&]() -> absl::StatusOr<std::string> {
      // An answer to an invalid input could be anything, unless its hash is known.
      if (has_validator() && declared.answer_hash.empty()) RETURN_IF_ERROR(Validate(test, stop));
      ASSIGN_OR_RETURN(RunResult run, RunReference(test, stop));
      return WithHash(declared.answer_hash, "the reference's answer", std::move(run.output));
    };
    const auto trim = [&]() -> absl::StatusOr<std::string> {
      ASSIGN_OR_RETURN(const std::string answer, test.answer.Read(kMaxTestBytes));
      return TrimLineEnds(answer);
    };
    const StoredFile* const stored = std::get_if<StoredFile>(&declared.input);
    ASSIGN_OR_RETURN(test.input, stored != nullptr
                                     ? files_->Open(*stored, stop)
                                     : Cached("input " + declared.name, generate, stop));
    ASSIGN_OR_RETURN(test.answer, declared.answer ? files_->Open(*declared.answer, stop)
                                                  : Cached("answer " + declared.name, solve, stop));
    if (trims_answers()) {
      ASSIGN_OR_RETURN(test.answer_for_checkers, Cached("trimmed " + declared.name, trim, stop));
    }
    return test;
  }

  absl::StatusOr<Case> SolveOne(const std::string& input, const StopToken& stop) {
    if (is_multi_pass_) {
      return absl::FailedPreconditionError(id_ + " is multi-pass, so a new input gets no answer");
    }
    Case test = {.input = Content::Own(input), .settings = &usual_settings_};
    if (has_validator()) {
      absl::Status valid = Validate(test, stop);
      if (IsFault(Fault::kCaller, valid) && NormaliseSpaces(input) != input) {
        test.input = Content::Own(NormaliseSpaces(input));
        valid = Validate(test, stop);
      }
      RETURN_IF_ERROR(valid);
    }
    ASSIGN_OR_RETURN(RunResult run, RunReference(test, stop));
    if (trims_answers()) test.answer_for_checkers = Content::Own(TrimLineEnds(run.output));
    test.answer = Content::Own(std::move(run.output));
    test.reference_time = run.cpu_time;
    return test;
  }

  absl::StatusOr<std::string> RunGenerator(const GeneratorCall& call, const StopToken& stop) {
    if (!call.file.empty() && !call.may_print) return GeneratedFile(call, stop);
    ASSIGN_OR_RETURN(const RunResult run, CallGenerator(call, stop));
    // A checker may need more from that file than a reference prints.
    if (call.may_print && !programs().Deciding().empty() &&
        run.work_files.contains(Path(call.file).replace_extension(".ans")))
      return ProblemError("its generator writes the answer too, which is not supported");
    const auto file = run.work_files.find(call.file);
    return absl::StrCat(programs().input_header,
                        CleanText(file == run.work_files.end() ? run.output : file->second),
                        programs().input_footer);
  }

  absl::StatusOr<RunResult> CallGenerator(const GeneratorCall& call, const StopToken& stop) {
    const Code& generator = programs().generators[call.generator];
    ASSIGN_OR_RETURN(RunSpec spec, calls_.Spec(generator, call.arguments, stop));
    spec.keep_work_files = !call.file.empty();
    if (spec.keep_work_files) spec.limits.scratch_bytes = spec.limits.output_bytes;
    ASSIGN_OR_RETURN(RunResult run, host_.runner.Run(spec, {}, stop));
    if (!run.succeeded()) return calls_.Blame(generator, run);
    return run;
  }

  // One run gives many tests, so its files are cached together.
  absl::StatusOr<std::string> GeneratedFile(const GeneratorCall& call, const StopToken& stop) {
    const Code& generator = programs().generators[call.generator];
    // Polygon takes "7" and "07" for the same file.
    const auto key_of = [](std::string_view name) {
      return Sha256().Add(name.substr(std::min(name.find_first_not_of('0'), name.size()))).Finish();
    };
    const auto fill = [&](const Path& folder) {
      ASSIGN_OR_RETURN(const RunResult run, CallGenerator(call, stop));
      for (const auto& [name, text] : run.work_files) {
        RETURN_IF_ERROR(WriteFile(folder / key_of(name), CleanText(text)));
      }
      return absl::OkStatus();
    };
    Sha256 key;
    key.AddField(revision_).AddField("files of " + generator.name);
    for (const std::string& argument : call.arguments) key.AddField(argument);
    ASSIGN_OR_RETURN(const FolderCache::Handle files, host_.cache.Get(key.Finish(), fill, stop));
    const Path file = files->path / key_of(call.file);
    if (IsFile(file) || !files->IsIntact()) {
      return BlameHost("cannot read a generated test", ReadFile(file, kMaxTestBytes));
    }
    return ProblemError(absl::StrCat(generator.name, " wrote no file ", Quote(call.file)));
  }

  absl::StatusOr<RunResult> RunReference(const Case& test, const StopToken& stop) {
    absl::Status first_failure;
    for (const Code& reference : programs().references) {
      const absl::StatusOr<RunSpec> spec = calls_.Spec(reference, test.settings->arguments, stop);
      if (IsTransient(spec.status())) return spec.status();
      first_failure.Update(spec.status());
      if (!spec.ok()) continue;
      ASSIGN_OR_RETURN(RunResult run, RunOnTest(*spec, test, stop));
      if (!run.succeeded()) return calls_.Blame(reference, run);
      return run;
    }
    RETURN_IF_ERROR(first_failure);
    return absl::FailedPreconditionError(id_ + " has no reference solution");
  }

  // Every run of a reference on one test.
  absl::StatusOr<RunResult> RunOnTest(RunSpec reference, Case test, const StopToken& stop) {
    RETURN_IF_ERROR(AddTestFiles(test, reference));
    while (true) {
      ASSIGN_OR_RETURN(CheckedRun checked, RunUnchecked(test, reference, stop));
      if (checked.check && !Passes(checked.check->verdict)) {
        return ProblemError(absl::StrCat(programs().interactor
                                             ? "the interactor rejects the reference: "
                                             : "the reference fails: ",
                                         checked.check->reason));
      }
      if (!checked.check || checked.check->next_pass == nullptr) return std::move(checked.run);
      test = *checked.check->next_pass;
    }
  }

  // One run, whose output the checker has yet to see.
  absl::StatusOr<CheckedRun> RunUnchecked(const Case& test, const RunSpec& program,
                                          const StopToken& stop) {
    using enum JuryPrograms::SecondRun;
    if (!programs().interactor || (test.relayed && programs().second_run == kAlone)) {
      return RunAlone(host_.runner, program_files_, program, test, stop);
    }
    if (has_manager()) return calls_.Communicate(test, program, /*calls_checker=*/false, stop);
    ASSIGN_OR_RETURN(CheckedRun checked, calls_.Interact(test, program, stop));
    const bool passed = checked.check && Passes(checked.check->verdict);
    if (passed && !test.relayed && programs().second_run != kNone) RelayOutput(test, checked);
    return checked;
  }

  const std::string id_;
  const std::string revision_;
  const bool is_multi_pass_;
  const ProgramFiles program_files_;
  const TestSettings usual_settings_;
  const std::shared_ptr<TaskFiles> files_;
  const HostTools host_;
  JuryCalls calls_;
};

}  // namespace

std::shared_ptr<Jury> MakeSandboxedJury(const Task& task, const HostTools& host) {
  return std::make_shared<SandboxedJury>(task, host);
}

}  // namespace assay
