#include "server/jury/conventions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "server/jury/check_results.h"
#include "server/jury/lone_run.h"
#include "server/jury/scorer_input.h"
#include "server/text/decode.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr int64_t kMaxCheckedBytes = 1024 * kMiB;
constexpr const char* kTranscript = "transcript";

// A grader's codes. Both ways, the first entry that fits is the one that counts.
constexpr std::array<std::pair<std::string_view, v1::Verdict>, 9> kGraderCodes = {
    {{"AC", v1::VERDICT_ACCEPTED},
     {"AC", v1::VERDICT_PARTIALLY_ACCEPTED},
     {"WA", v1::VERDICT_WRONG_ANSWER},
     {"TLE", v1::VERDICT_TIME_LIMIT_EXCEEDED},
     {"RTE", v1::VERDICT_RUNTIME_ERROR},
     {"RTE", v1::VERDICT_MEMORY_LIMIT_EXCEEDED},
     {"RTE", v1::VERDICT_OUTPUT_LIMIT_EXCEEDED},
     {"MLE", v1::VERDICT_MEMORY_LIMIT_EXCEEDED},
     {"OLE", v1::VERDICT_OUTPUT_LIMIT_EXCEEDED}}};

// The sandbox kills only for a limit, so any other SIGKILL is from the host, as when it is short of
// memory.
bool WasKilledByHost(const RunResult& run) {
  return run.exceeded == Limit::kNone && WIFSIGNALED(run.wait_status) &&
         WTERMSIG(run.wait_status) == SIGKILL;
}

// An uncaught exception exits with 1, as testlib's "wrong answer" does. The runtime's report is
// believed only from a program in that language, and not if it might be a quote of the output.
bool DiedOfException(const Code& code, const RunResult& run, std::string_view output) {
  const std::map<std::string, std::pair<std::string_view, std::string_view>> reports = {
      {".py", {"Traceback", " (most recent call last):\n  File \"/program/"}},
      {".java", {"Exception", " in thread \""}},
      {".js", {"Node.js", " v"}}};
  const auto report = reports.find(Path(code.main).extension());
  if (run.exit_code() != 1 || report == reports.end()) return false;
  const auto [word, rest] = report->second;
  return absl::StrContains("\n" + run.errors, absl::StrCat("\n", word, rest)) &&
         !absl::StrContainsIgnoreCase(output, word);
}

bool IsPassing(const absl::StatusOr<CheckResult>& result) {
  return result.ok() && Passes(result->verdict);
}

}  // namespace

absl::StatusOr<RunSpec> JuryCalls::Spec(const Code& code, const std::vector<std::string>& arguments,
                                        const StopToken& stop) {
  const absl::StatusOr<Executable> executable = compiler_.Require(code, stop);
  RETURN_IF_ERROR(BlameProblem("", executable.status()));
  RunSpec spec = executable->Spec(programs_.limits, arguments);
  spec.link_program_files = true;
  return spec;
}

absl::Status JuryCalls::Blame(const Code& code, const RunResult& run) const {
  const std::string said = FailureMessageOf(run);
  return WithFault(
      WasKilledByHost(run) ? Fault::kHost : Fault::kProblem,
      absl::InternalError(absl::StrCat(code.name, " ", DescribeEnding(run, programs_.limits),
                                       said.empty() ? "" : ": ", said)));
}

absl::Status JuryCalls::Validate(const Case& test, const StopToken& stop) {
  if (programs_.validators.empty())
    return absl::FailedPreconditionError(id_ + " has no input validator");
  for (const ValidatorCall& call : programs_.ValidatorCallsFor(*test.settings)) {
    const Code& validator = programs_.validators[call.validator];
    ASSIGN_OR_RETURN(RunSpec spec, Spec(validator, call.arguments, stop));
    AddWorkFiles(test.files, spec);
    ASSIGN_OR_RETURN(const RunResult run, runner_.Run(spec, test.input, stop));
    if (run.exceeded != Limit::kNone || WasKilledByHost(run)) return Blame(validator, run);
    if (run.exit_code() == (is_kattis() ? kKattisAccepted : 0)) continue;
    // The last line of the validator's message, which is where a Python traceback has the cause.
    std::string_view said =
        absl::StripAsciiWhitespace(run.errors.empty() ? run.output : run.errors);
    said = absl::StripPrefix(said.substr(said.rfind('\n') + 1), "FAIL ");
    return absl::InvalidArgumentError(absl::StrCat(
        "the input is not valid: ", validator.name, " ",
        said.empty() ? DescribeEnding(run, spec.limits) : "says " + Printable(said, 400)));
  }
  return absl::OkStatus();
}

absl::StatusOr<RunSpec> JuryCalls::CheckerSpec(const Code& code, const Case& test,
                                               const Content* output, const StopToken& stop) {
  std::vector<std::string> arguments = {"/data/input", "/data/answer",
                                        absl::StrCat("/tmp/", kFeedbackFolder)};
  if (is_cms()) {
    arguments.back() = "/data/output";
  } else if (!is_kattis()) {
    arguments = {"/data/input",
                 output != nullptr ? "/data/output" : absl::StrCat("/tmp/", kTranscript),
                 "/data/answer"};
    if (code.report == Code::Report::kXml) {
      arguments.insert(arguments.end(), {absl::StrCat("/tmp/", kTestlibReport), "-appes"});
    } else if (code.report == Code::Report::kPlain) {
      arguments.push_back(absl::StrCat("/tmp/", kPlainTestlibReport));
    }
  }
  // A testlib interactor refuses more than five arguments.
  if (is_kattis() || (code.takes_group && output != nullptr)) {
    std::ranges::copy(test.settings->checker_arguments, std::back_inserter(arguments));
  }
  ASSIGN_OR_RETURN(RunSpec spec, Spec(code, arguments, stop));
  spec.data_files = {{"input", output == nullptr ? test.relayed.value_or(test.input) : test.input},
                     {"answer", test.answer_for_checkers.value_or(test.answer)}};
  spec.keep_work_files = true;
  if (is_kattis()) {
    spec.work_files[std::string(kFeedbackFolder)] = {};
  } else if (output != nullptr) {
    spec.data_files["output"] = *output;
  }
  if (test.checker_files == nullptr) return spec;
  for (const auto& [name, text] : *test.checker_files) {
    spec.work_files[absl::StrCat(kFeedbackFolder, name)] = Content::Borrow(text);
  }
  return spec;
}

absl::StatusOr<CheckResult> JuryCalls::ReadResult(const Code& code, const Case& test,
                                                  const RunResult& run) const {
  const auto read = [&] {
    if (is_kattis()) return ReadKattisResult(run, test);
    if (is_cms()) return ReadCmsResult(run, *test.settings);
    return ReadTestlibResult(run, *test.settings, programs_.points_are_percent);
  };
  absl::StatusOr<CheckResult> result = read();
  if (IsMissingResult(result.status())) {
    if (!is_kattis() || !run.succeeded()) return Blame(code, run);
    return ProblemError(
        absl::StrCat(Blame(code, run).message(), " (", code.main, " must exit with 42 or 43)"));
  }
  if (result.ok() && test.settings->is_pass_fail && result->score) {
    if (result->verdict == v1::VERDICT_PARTIALLY_ACCEPTED)
      result->verdict = v1::VERDICT_WRONG_ANSWER;
    result->score.reset();
  }
  return BlameProblem(code.name, std::move(result));
}

absl::StatusOr<CheckResult> JuryCalls::Check(const OutputToCheck& output, const StopToken& stop) {
  ASSIGN_OR_RETURN(std::string bytes, InContext("output", output.output.Read(kMaxCheckedBytes)));
  if (!is_kattis()) bytes = CleanText(bytes);
  if (programs_.trims_for_checkers) bytes = TrimLineEnds(bytes);
  const Content text = Content::Borrow(bytes);
  CheckResult result;
  for (const Code& checker : programs_.checkers) {
    ASSIGN_OR_RETURN(const RunSpec spec, CheckerSpec(checker, output.test, &text, stop));
    ASSIGN_OR_RETURN(const RunResult run, runner_.Run(spec, is_kattis() ? text : Content(), stop));
    if (DiedOfException(checker, run, bytes)) return Blame(checker, run);
    ASSIGN_OR_RETURN(result, ReadResult(checker, output.test, run));
    if (!Passes(result.verdict)) break;
  }
  return result;
}

absl::StatusOr<CheckedRun> JuryCalls::Interact(const Case& test, const RunSpec& program,
                                               const StopToken& stop) {
  const Code& interactor = *programs_.interactor;
  ASSIGN_OR_RETURN(RunSpec spec, CheckerSpec(interactor, test, nullptr, stop));
  spec.limits.wall_time += program.limits.wall_time;
  spec.records_transcript = test.wants_transcript;
  const auto approves = [&](const RunResult& run) {
    return IsPassing(ReadResult(interactor, test, run));
  };
  ASSIGN_OR_RETURN(Interaction interaction, runner_.Interact(program, spec, approves, stop));
  if (!is_kattis()) interaction.program.output = interaction.interactor.work_files[kTranscript];
  ASSIGN_OR_RETURN(
      CheckedRun checked,
      ConcludeInteraction(std::move(interaction.program), interaction.interactor_decided,
                          [&] { return ReadResult(interactor, test, interaction.interactor); }));
  checked.transcript = std::move(interaction.transcript);
  return checked;
}

absl::StatusOr<CheckedRun> JuryCalls::Communicate(const Case& test, const RunSpec& program,
                                                  bool calls_checker, const StopToken& stop) {
  const Code& manager = *programs_.interactor;
  ASSIGN_OR_RETURN(RunSpec spec, Spec(manager, {}, stop));
  AddWorkFiles({{"input.txt", test.input}}, spec);  // Older managers of CMS read it there.
  spec.limits.wall_time += program.limits.wall_time * programs_.copies.count;
  const auto own_result = [&](const RunResult& run) -> absl::StatusOr<CheckResult> {
    if (programs_.checkers.empty()) return ReadResult(manager, test, run);
    if (!run.succeeded()) return Blame(manager, run);
    return CheckResult{.verdict = v1::VERDICT_ACCEPTED};
  };
  const auto approves = [&](const RunResult& run) { return IsPassing(own_result(run)); };
  ASSIGN_OR_RETURN(Interaction interaction, runner_.Communicate(program, programs_.copies, spec,
                                                                test.input, approves, stop));
  const RunResult& managed = interaction.interactor;
  if (!programs_.checkers.empty()) interaction.program.output = managed.output;
  return ConcludeInteraction(std::move(interaction.program), interaction.interactor_decided, [&] {
    if (programs_.checkers.empty() || !calls_checker || !managed.succeeded())
      return own_result(managed);
    return Check({.test = test, .output = Content::Borrow(managed.output)}, stop);
  });
}

absl::StatusOr<CheckResult> JuryCalls::CheckSource(const Case& test, const ProgramSource& program,
                                                   const StopToken& stop) {
  const std::map<std::string, std::string> codes = {
      {"python", "python3"}, {"pypy", "python3"}, {"node", "javascript"}};
  std::vector<std::string> arguments = {
      codes.contains(program.language) ? codes.at(program.language) : program.language,
      program.entry_point, absl::StrCat("/tmp/", kFeedbackFolder)};
  std::ranges::copy(test.settings->checker_arguments, std::back_inserter(arguments));
  const Code& validator = *programs_.static_validator;
  ASSIGN_OR_RETURN(RunSpec spec, Spec(validator, arguments, stop));
  // The working folder has only the program's files, so even a script starts from /program.
  spec.link_program_files = spec.link_devices = false;
  for (std::string& argument : spec.arguments)
    absl::StrReplaceAll({{"/tmp/run ", "/program/run "}}, &argument);
  for (const auto& [name, file] : program.files) {
    // Otherwise a program could bring its own score.
    if ((name + "/").starts_with(kFeedbackFolder)) {
      return CheckResult{.verdict = v1::VERDICT_WRONG_ANSWER,
                         .reason = "the name feedback is reserved"};
    }
  }
  AddWorkFiles(program.files, spec);
  spec.work_files[std::string(kFeedbackFolder)] = {};
  spec.keep_work_files = true;
  ASSIGN_OR_RETURN(const RunResult run, runner_.Run(spec, {}, stop));
  return ReadResult(validator, test, run);
}

absl::StatusOr<double> JuryCalls::ScoreProgram(std::span<const ScoredTest> tests,
                                               const StopToken& stop) {
  const Code& scorer = *programs_.scorer;
  ASSIGN_OR_RETURN(const RunSpec spec, Spec(scorer, {}, stop));
  ASSIGN_OR_RETURN(const RunResult run, runner_.Run(spec, Content::Own(ScorerInput(tests)), stop));
  if (!run.succeeded()) return Blame(scorer, run);
  if (double score = 0; absl::SimpleAtod(run.output, &score) && std::isfinite(score)) return score;
  return ProblemError(absl::StrCat(scorer.name, " printed ", Quote(run.output), ", not a score"));
}

absl::StatusOr<Grade> JuryCalls::GradeGroup(const Group& group, std::span<const Grade> members,
                                            const StopToken& stop) {
  using Entry = decltype(kGraderCodes)::value_type;
  std::string lines;
  for (const Grade& member : members) {
    const auto* code = std::ranges::find(kGraderCodes, member.verdict, &Entry::second);
    absl::StrAppendFormat(&lines, "%s %.17g\n", code == kGraderCodes.end() ? "WA" : code->first,
                          member.score);
  }
  const Code& grader = *programs_.grader;
  ASSIGN_OR_RETURN(const RunSpec spec, Spec(grader, *group.grader_arguments, stop));
  ASSIGN_OR_RETURN(const RunResult run, runner_.Run(spec, Content::Borrow(lines), stop));
  if (!run.succeeded()) return Blame(grader, run);
  const std::vector<std::string> words =
      absl::StrSplit(run.output, absl::ByAsciiWhitespace(), absl::SkipEmpty());
  const auto* code = std::ranges::find(kGraderCodes, words.empty() ? "" : words[0], &Entry::first);
  double score = 0;
  if (words.size() != 2 || code == kGraderCodes.end() || !absl::SimpleAtod(words[1], &score) ||
      !std::isfinite(score)) {
    return ProblemError(
        absl::StrCat(grader.name, " printed ", Quote(run.output), ", not a verdict and a score"));
  }
  return Grade{.verdict = code->second, .score = score};
}

}  // namespace assay
