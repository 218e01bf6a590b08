#include "server/harden/programs.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/judging/judge_program.h"
#include "server/jury/code_compiler.h"
#include "server/os/parallel.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/wire/time.h"

namespace assay {

namespace {

using ProgramRow = v1::Hardening::Program;

// A source that has yet to be compiled.
struct Entrant {
  Subject subject;
  // Set for one of the task's own.
  const Code* code = nullptr;
  bool passes_tests = false;
  // Set if it is not to be a subject.
  std::optional<ProgramRow> row;
};

Subject::Role RoleOf(const Solution& solution) {
  if (solution.expectations.empty()) return Subject::Role::kUnlabelled;
  const auto only_passes = [](const Verdicts& verdicts) {
    return std::ranges::all_of(verdicts, Passes);
  };
  const bool is_right =
      std::ranges::all_of(solution.expectations, [&](const Expectation& expected) {
        return only_passes(expected.overall) && only_passes(expected.permitted) &&
               only_passes(expected.required) && only_passes(expected.of_group);
      });
  return is_right ? Subject::Role::kRight : Subject::Role::kWrong;
}

// The same for one text, whatever its file is called and however its lines end.
std::string FingerprintOf(const v1::Program& program) {
  std::multiset<std::string> texts;
  for (const auto& [name, text] : program.files()) texts.insert(CleanText(text));
  if (program.files().empty()) texts.insert(CleanText(program.source()));
  Sha256 hash;
  hash.AddField(program.language());
  for (const std::string& text : texts) hash.AddField(text);
  return hash.Finish();
}

absl::Status AdoptRunner(absl::StatusOr<std::optional<TestRunner>> runner,
                         const v1::Submission& prepared, Subject& subject) {
  ASSIGN_OR_RETURN(subject.runner, std::move(runner));
  subject.time_limit = FromProto(prepared.program().limits().cpu_time());
  return subject.runner ? absl::OkStatus()
                        : absl::InvalidArgumentError("it does not compile: " + prepared.reason());
}

class ProgramPreparer {
 public:
  explicit ProgramPreparer(const HardenJob& job) : job_(job), compiler_(job.task(), job.host) {}

  absl::Status AddOwn(const Code& code, Subject::Role role) {
    Entrant entrant = {.subject = {.role = role, .names = {code.name}}, .code = &code};
    const auto read = [&] {
      ASSIGN_OR_RETURN(const Language* const language, compiler_.LanguageOf(code, job_.stop()));
      ASSIGN_OR_RETURN(const auto files, ReadCodeFiles(job_.task(), code.files, job_.stop()));
      v1::Program& source = entrant.subject.source;
      source.set_language(language->id());
      source.mutable_files()->insert(files.begin(), files.end());
      source.set_entry_point(code.main_class.empty() ? code.main : code.main_class);
      return absl::OkStatus();
    };
    const absl::Status status = read();
    // Of several references, the first that can run here gives the answers.
    if (role == Subject::Role::kReference && (!status.ok() || std::exchange(has_reference_, true)))
      return job_.stop().Check();
    return Add(std::move(entrant), status);
  }

  absl::Status AddCandidate(const worker::v1::Errand::Harden::Candidate& candidate) {
    Entrant entrant = {
        .subject = {.role = candidate.is_labelled_wrong()   ? Subject::Role::kWrong
                            : candidate.is_labelled_right() ? Subject::Role::kCalledRight
                                                            : Subject::Role::kUnlabelled,
                    .names = {candidate.names().begin(), candidate.names().end()},
                    .author = candidate.author(),
                    .source = candidate.program()},
        .passes_tests = candidate.passes_tests()};
    const absl::StatusOr<std::string> language =
        AdmitProgram(job_.task(), job_.host.languages, candidate.program());
    entrant.subject.source.set_language(language.value_or(""));
    return Add(std::move(entrant), language.status());
  }

  absl::StatusOr<std::vector<Subject>> Prepare(v1::Hardening& report) {
    RETURN_IF_ERROR(ForEachInParallel(std::ssize(entrants_), job_.threads(), [&](int64_t i) {
      return entrants_[i].row ? absl::OkStatus() : NoteFailure(Try(entrants_[i]), entrants_[i]);
    }));
    std::vector<Subject> subjects;
    for (Entrant& entrant : entrants_) {
      if (!entrant.row) {
        subjects.push_back(std::move(entrant.subject));
        continue;
      }
      if (entrant.subject.role == Subject::Role::kReference &&
          entrant.row->verdict() == v1::VERDICT_WRONG_ANSWER) {
        report.set_suspects_reference(true);
        report.add_notes("the reference fails one of the problem's own tests");
      } else if (entrant.subject.role == Subject::Role::kReference) {
        report.add_notes("the reference was not tried as a contestant's program: " +
                         entrant.row->reason());
      }
      for (const std::string& name : entrant.subject.names) entrant.row->add_names(Printable(name));
      *report.add_programs() = *std::move(entrant.row);
    }
    return subjects;
  }

 private:
  absl::Status Add(Entrant entrant, const absl::Status& admitted) {
    RETURN_IF_ERROR(NoteFailure(admitted, entrant));
    if (admitted.ok()) {
      const auto [earlier, is_new] =
          positions_.try_emplace(FingerprintOf(entrant.subject.source), entrants_.size());
      if (!is_new) {
        std::vector<std::string>& names = entrants_[earlier->second].subject.names;
        // A reference is mostly among the solutions too.
        if (entrant.subject.names.front() != names.front())
          std::ranges::copy(entrant.subject.names, std::back_inserter(names));
        return absl::OkStatus();
      }
    }
    entrants_.push_back(std::move(entrant));
    return absl::OkStatus();
  }

  absl::Status NoteFailure(const absl::Status& status, Entrant& entrant) const {
    if (status.ok() || IsTransient(status)) return status;
    entrant.row.emplace().set_outcome(ProgramRow::OUTCOME_NOT_TRIED);
    entrant.row->set_reason(Printable(status.message(), 200));
    return absl::OkStatus();
  }

  absl::Status Try(Entrant& entrant) {
    Subject& subject = entrant.subject;
    if (entrant.code == nullptr) {
      RETURN_IF_ERROR(CompileSubject(job_, subject));
    } else {
      v1::Submission prepared;
      ASSIGN_OR_RETURN(Build build, compiler_.Compile(*entrant.code, job_.stop()));
      RETURN_IF_ERROR(AdoptRunner(PrepareBuild(job_.task(), job_.host, subject.source.language(),
                                               std::move(build), prepared, job_.stop()),
                                  prepared, subject));
    }
    if (entrant.passes_tests) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::optional<InputResult> failed, FindFailedTest(job_, subject));
    if (!failed) return absl::OkStatus();
    entrant.row.emplace().set_outcome(ProgramRow::OUTCOME_FAILS_ALREADY);
    entrant.row->set_verdict(failed->run.result.verdict());
    entrant.row->set_reason(
        absl::StrCat("test ", failed->test.name, ": ", failed->run.result.reason()));
    return absl::OkStatus();
  }

  const HardenJob& job_;
  CodeCompiler compiler_;
  std::vector<Entrant> entrants_;
  // By fingerprint.
  std::map<std::string, size_t> positions_;
  bool has_reference_ = false;
};

}  // namespace

absl::StatusOr<std::vector<Subject>> PreparePrograms(const HardenJob& job,
                                                     const worker::v1::Errand::Harden& request,
                                                     v1::Hardening& report) {
  ProgramPreparer preparer(job);
  for (const Code& code : job.task().programs.references)
    RETURN_IF_ERROR(preparer.AddOwn(code, Subject::Role::kReference));
  for (const Solution& solution : job.task().solutions)
    RETURN_IF_ERROR(preparer.AddOwn(solution.code, RoleOf(solution)));
  for (const auto& candidate : request.candidates())
    RETURN_IF_ERROR(preparer.AddCandidate(candidate));
  return preparer.Prepare(report);
}

absl::StatusOr<std::optional<Subject>> PreparePluginReference(const HardenJob& job) {
  Subject subject = {.role = Subject::Role::kReference};
  const auto prepare = [&]() -> absl::StatusOr<std::optional<InputResult>> {
    ASSIGN_OR_RETURN(const JurySources sources, job.task().jury->Sources(job.stop()));
    subject.names = {sources.own_file};
    subject.source.mutable_files()->insert(sources.solution.begin(), sources.solution.end());
    ASSIGN_OR_RETURN(const std::string language,
                     AdmitProgram(job.task(), job.host.languages, subject.source));
    subject.source.set_language(language);
    RETURN_IF_ERROR(CompileSubject(job, subject));
    return FindFailedTest(job, subject);
  };
  const absl::StatusOr<std::optional<InputResult>> failed = prepare();
  if (IsTransient(failed.status())) return failed.status();
  return failed.ok() && !*failed ? std::optional(std::move(subject)) : std::nullopt;
}

absl::Status CompileSubject(const HardenJob& job, Subject& subject) {
  v1::Submission prepared;
  return AdoptRunner(PrepareProgram(job.task(), job.host, subject.source, prepared, job.stop()),
                     prepared, subject);
}

}  // namespace assay
