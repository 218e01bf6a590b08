#include "server/problems/package/referee.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "assay/v1/submission.pb.h"
#include "server/os/fd.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/os/temp_folder.h"
#include "server/os/tree.h"
#include "server/problems/package/package_files.h"
#include "server/problems/package/rulings.h"
#include "server/problems/package/settings.h"
#include "server/problems/problem.h"
#include "server/sandbox/dialogue.h"
#include "server/sandbox/run.h"
#include "server/sandbox/sandbox.h"
#include "server/sandbox/streams.h"
#include "server/status/status.h"
#include "server/text/content.h"
#include "server/text/decode.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr const char* kTranscript = "transcript";

// A grader's codes. The first of each is the one that it means by it.
constexpr std::array<std::pair<std::string_view, v1::Verdict>, 7> kGraderCodes = {
    {{"AC", v1::VERDICT_ACCEPTED},
     {"AC", v1::VERDICT_PARTIALLY_ACCEPTED},
     {"WA", v1::VERDICT_WRONG_ANSWER},
     {"TLE", v1::VERDICT_TIME_LIMIT_EXCEEDED},
     {"RTE", v1::VERDICT_RUNTIME_ERROR},
     {"RTE", v1::VERDICT_MEMORY_LIMIT_EXCEEDED},
     {"RTE", v1::VERDICT_OUTPUT_LIMIT_EXCEEDED}}};

absl::StatusOr<Files> ReadScratch(const Path& scratch, int64_t max_bytes) {
  ASSIGN_OR_RETURN(const std::vector<Path> names, ListTree(scratch));
  Files files;
  for (const Path& name : names) {
    ASSIGN_OR_RETURN(files[name], ReadFile(scratch / name, max_bytes));
    max_bytes -= std::ssize(files[name]);
  }
  return files;
}

// Has the run start with `notes` in its /tmp. The result must outlive the run.
absl::StatusOr<TempFolder> HandOver(const Files& notes, RunSpec& spec) {
  ASSIGN_OR_RETURN(TempFolder folder,
                   TempFolder::Create(spec.program_folder.parent_path().parent_path()));
  for (const auto& [name, text] : notes) {
    RETURN_IF_ERROR(MakeFolder((folder.path() / name).parent_path()));
    RETURN_IF_ERROR(WriteFile(folder.path() / name, text));
  }
  RETURN_IF_ERROR(ShareTree(folder.path()));
  spec.shared_folder = folder.path();
  spec.arguments.insert(spec.arguments.begin(),
                        {"/bin/sh", "-ec", R"(cp -R /shared/. .; exec "$@")", "sh"});
  return folder;
}

// Blank lines at the end go too, and so does the last line's break.
std::string TrimLineEnds(std::string_view text) {
  return absl::StrJoin(absl::StrSplit(absl::StripTrailingAsciiWhitespace(text), '\n'), "\n",
                       [](std::string* trimmed, std::string_view line) {
                         trimmed->append(absl::StripTrailingAsciiWhitespace(line));
                       });
}

std::vector<std::string> ArgumentsFor(const Code& validator, const TestSettings& settings) {
  std::vector<std::string> arguments;
  const Path name = validator.name;
  for (const Path& key : {Path(), name.stem(), name.filename()}) {
    const auto found = settings.validator_arguments.find(key);
    if (found != settings.validator_arguments.end()) arguments = found->second;
  }
  arguments.insert(arguments.end(), settings.arguments.begin(), settings.arguments.end());
  return arguments;
}

}  // namespace

// One run of a checker or an interactor, with all that must outlive it.
struct Referee::Hearing {
  RunSpec spec;
  std::vector<Fd> files;
  std::optional<TempFolder> notes;
  Files feedback;
};

absl::Status Referee::Validate(const Case& test, const StopToken& stop) const {
  if (package_.validators.empty()) {
    return absl::FailedPreconditionError(package_.description.id() + " has no input validator");
  }
  for (const Code& validator : package_.validators) {
    ASSIGN_OR_RETURN(const RunSpec spec,
                     workshop_.Spec(validator, ArgumentsFor(validator, *test.settings), stop));
    ASSIGN_OR_RETURN(const RunResult run, workshop_.Run(spec, test.input, stop));
    if (run.exceeded != Limit::kNone) return workshop_.Blame(validator, run);
    if (run.exit_code() == (is_kattis() ? kKattisAccepted : 0)) continue;
    // The end of what it said, which is where a Python traceback has the cause.
    std::string_view said =
        absl::StripAsciiWhitespace(run.errors.empty() ? run.output : run.errors);
    said = absl::StripPrefix(said.substr(said.rfind('\n') + 1), "FAIL ");
    return absl::InvalidArgumentError(absl::StrCat(
        "the input is not valid: ", validator.name, " ",
        said.empty() ? DescribeEnding(run, spec.limits) : "says " + Printable(said, 400)));
  }
  return absl::OkStatus();
}

absl::Status Referee::Prepare(const Code& code, const Case& test, const Content* output,
                              Hearing& hearing, const StopToken& stop) const {
  std::vector<const Content*> contents = {&test.input, &test.answer};
  std::vector<std::string> arguments = {"/dev/fd/3", absl::StrCat("/tmp/", kTranscript),
                                        "/dev/fd/4"};
  if (is_kattis()) {
    arguments = {"/dev/fd/3", "/dev/fd/4", "/tmp/"};
    std::ranges::copy(test.settings->checker_arguments, std::back_inserter(arguments));
  } else if (output != nullptr) {
    contents.push_back(output);
    arguments[1] = "/dev/fd/5";
  }
  ASSIGN_OR_RETURN(hearing.spec, workshop_.Spec(code, arguments, stop));
  for (const Content* content : contents) {
    ASSIGN_OR_RETURN(hearing.files.emplace_back(), SealedCopy(*content));
    hearing.spec.files.push_back(hearing.files.back().get());
  }
  if (test.notes != nullptr) {
    ASSIGN_OR_RETURN(TempFolder notes, HandOver(*test.notes, hearing.spec));
    hearing.notes.emplace(std::move(notes));
  }
  hearing.spec.inspect_scratch = [&](const Path& scratch, RunResult&) {
    ASSIGN_OR_RETURN(
        hearing.feedback,
        JudgeFailure(code.name, ReadScratch(scratch, hearing.spec.limits.scratch_bytes)));
    return absl::OkStatus();
  };
  return absl::OkStatus();
}

absl::StatusOr<Ruling> Referee::Conclude(const Code& code, const Case& test, const RunResult& run,
                                         Hearing& hearing) const {
  absl::StatusOr<Ruling> ruling =
      is_kattis() ? ReadKattisRuling(run, std::move(hearing.feedback), test)
                  : ReadTestlibRuling(run, *test.settings, package_.points_are_percent);
  if (IsMissingRuling(ruling.status())) return workshop_.Blame(code, run);
  return JudgeFailure(code.name, std::move(ruling));
}

absl::StatusOr<Ruling> Referee::Check(const Attempt& attempt, const StopToken& stop) const {
  ASSIGN_OR_RETURN(std::string bytes,
                   InContext("output", attempt.output.Read(PackageFiles::kMaxFileBytes)));
  if (!is_kattis()) bytes = CleanText(bytes);
  Case test = attempt.test;
  if (package_.trims_for_checkers) {
    ASSIGN_OR_RETURN(const std::string answer, test.answer.Read(PackageFiles::kMaxFileBytes));
    test.answer = Content::Own(TrimLineEnds(answer));
    bytes = TrimLineEnds(bytes);
  }
  const Content output = Content::Own(std::move(bytes));
  Ruling ruling;
  for (const Code& checker : package_.checkers) {
    Hearing hearing;
    RETURN_IF_ERROR(Prepare(checker, test, &output, hearing, stop));
    ASSIGN_OR_RETURN(const RunResult run,
                     workshop_.Run(hearing.spec, is_kattis() ? output : Content(), stop));
    ASSIGN_OR_RETURN(ruling, Conclude(checker, test, run, hearing));
    if (!Passes(ruling.verdict)) break;
  }
  return ruling;
}

absl::StatusOr<Trial> Referee::Interact(const Case& test, const RunSpec& program,
                                        const StopToken& stop) const {
  const Code& interactor = *package_.interactor;
  Hearing hearing;
  RETURN_IF_ERROR(Prepare(interactor, test, nullptr, hearing, stop));
  hearing.spec.limits.wall_time += program.limits.wall_time;
  ASSIGN_OR_RETURN(Sandbox* const sandbox, workshop_.toolchains().sandbox());
  const std::set<int> approvals =
      is_kattis() ? std::set{kKattisAccepted} : std::set{0, kTestlibPoints};
  ASSIGN_OR_RETURN(Dialogue dialogue,
                   RunDialogue(*sandbox, program, hearing.spec, approvals, stop));
  Trial trial = {.run = std::move(dialogue.guest)};
  // What the interactor makes of a program that has failed is no news.
  if (!dialogue.host_decided && !trial.run.succeeded()) return trial;
  if (!is_kattis()) trial.run.output = hearing.feedback[kTranscript];
  ASSIGN_OR_RETURN(Ruling ruling, Conclude(interactor, test, dialogue.host, hearing));
  const bool let_it_end = approvals.contains(dialogue.host.exit_code());
  if (trial.run.succeeded() || !let_it_end) trial.ruling = std::move(ruling);
  return trial;
}

absl::StatusOr<Grade> Referee::RunGrader(const Group& group, std::span<const Grade> members,
                                         const StopToken& stop) const {
  using Entry = decltype(kGraderCodes)::value_type;
  std::string lines;
  for (const Grade& member : members) {
    const auto* code = std::ranges::find(kGraderCodes, member.verdict, &Entry::second);
    absl::StrAppendFormat(&lines, "%s %.17g\n", code == kGraderCodes.end() ? "WA" : code->first,
                          member.score);
  }
  const Code& grader = *package_.grader;
  ASSIGN_OR_RETURN(const RunSpec spec, workshop_.Spec(grader, *group.grader_arguments, stop));
  ASSIGN_OR_RETURN(const RunResult run, workshop_.Run(spec, Content::Borrow(lines), stop));
  if (!run.succeeded()) return workshop_.Blame(grader, run);
  const std::vector<std::string> words = SplitWords(run.output);
  const auto* code = std::ranges::find(kGraderCodes, words.empty() ? "" : words[0], &Entry::first);
  double score = 0;
  if (words.size() != 2 || code == kGraderCodes.end() || !absl::SimpleAtod(words[1], &score) ||
      !std::isfinite(score)) {
    return absl::InternalError(
        absl::StrCat(grader.name, " printed ", Quote(run.output), ", not a verdict and a score"));
  }
  return Grade{.verdict = code->second, .score = score};
}

}  // namespace assay
