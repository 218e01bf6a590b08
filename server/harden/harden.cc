#include "server/harden/harden.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "server/harden/choose_tests.h"
#include "server/harden/mutants.h"
#include "server/harden/programs.h"
#include "server/harden/try_inputs.h"
#include "server/judging/judge_program.h"
#include "server/judging/time_limit.h"
#include "server/task/limits.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {

namespace {

// These are shares of the budget. Programs are searched alone first, since they matter most, and so
// that no wrong one is taken for an origin of mutants. What is left goes to a search with the
// mutants.
constexpr double kShapeShare = 0.25;
constexpr double kProgramsShare = 0.3;
constexpr double kMutantsShare = 0.4;
constexpr double kChoosingShare = 0.5;

absl::StatusOr<std::vector<Case>> LoadTests(const Task& task, const StopToken& stop) {
  std::vector<Case> tests;
  for (int i = 0; i < std::ssize(task.tests); ++i) {
    if (task.tests[i].settings.is_static || task.tests[i].duplicate_of) continue;
    absl::StatusOr<Case> test = LoadTestUnlessInvalid(task, i, stop);
    if (absl::IsInvalidArgument(test.status())) continue;
    ASSIGN_OR_RETURN(tests.emplace_back(), std::move(test));
  }
  std::ranges::stable_sort(tests, {}, [](const Case& test) { return test.input.Size(); });
  return tests;
}

absl::Status ReportTests(const std::vector<NewTest>& tests, v1::Hardening& report) {
  constexpr size_t kShownAnswerBytes = 1024;
  std::set<const Subject*> killed;
  for (const NewTest& test : tests) {
    v1::Hardening::Test& row = *report.add_tests();
    ASSIGN_OR_RETURN(*row.mutable_input(), test.test.input.Read(InputResult::kMaxInputBytes));
    ASSIGN_OR_RETURN(const std::string answer, test.test.answer.Read(test.test.answer.Size()));
    row.set_answer(answer.substr(0, kShownAnswerBytes));
    row.set_reason(absl::StrJoin(test.fills, "; "));
    for (const auto& [subject, result] : test.failed) {
      if (subject->role == Subject::Role::kMutant && killed.insert(subject).second)
        row.add_mutants(Printable(subject->names.front()));
    }
  }
  v1::Hardening::Mutants& counts = *report.mutable_mutants();
  counts.set_killed_by_new_tests(static_cast<int>(killed.size()));
  counts.set_alive(counts.tried() - counts.killed_by_old_tests() - counts.killed_by_new_tests());
  return absl::OkStatus();
}

void ReportProgram(const Subject& program, const std::vector<NewTest>& tests,
                   v1::Hardening& report) {
  v1::Hardening::Program& row = *report.add_programs();
  for (const std::string& name : program.names) row.add_names(Printable(name));
  const auto test = std::ranges::find_if(
      tests, [&](const NewTest& each) { return each.failed.contains(&program); });
  if (program.BreaksChecker()) {
    row.set_outcome(v1::Hardening::Program::OUTCOME_NOT_TRIED);
    row.set_reason("the checker keeps failing on its outputs");
    return;
  }
  if (test == tests.end()) {
    row.set_outcome(v1::Hardening::Program::OUTCOME_PASSES);
    if (program.failing)
      row.set_reason("it failed on an input that gave no test: one in doubt, or only once");
    return;
  }
  const v1::TestResult& result = test->failed.at(&program).run.result;
  row.set_outcome(v1::Hardening::Program::OUTCOME_CAUGHT);
  row.set_verdict(result.verdict());
  row.set_reason(result.reason());
  row.set_test(static_cast<int>(test - tests.begin()) + 1);
}

class Hardener {
 public:
  Hardener(HardenJob job, absl::FunctionRef<void(const v1::Hardening&)> progress)
      : job_(std::move(job)), progress_(progress) {
    report_.set_problem(job_.task().id());
    report_.set_problem_revision(job_.task().revision());
    report_.set_seed(job_.seed);
  }

  absl::StatusOr<v1::Hardening> Run(const worker::v1::Errand::Harden& request) {
    Begin(v1::Hardening::PHASE_COMPILING);
    const Task& task = job_.task();
    // So that the budget goes to searching. What does not compile is reported when it is needed.
    std::vector<Code> jury = task.programs.AllButReferences();
    std::ranges::copy_if(task.programs.generators, std::back_inserter(jury), &Code::is_optional);
    CompileAll(task, jury, job_.host, job_.stop()).IgnoreError();
    ASSIGN_OR_RETURN(job_.tests, LoadTests(task, job_.stop()));
    ASSIGN_OR_RETURN(programs_, PreparePrograms(job_, request, report_));
    std::vector<NewTest> tests;
    if (!report_.suspects_reference()) {
      ASSIGN_OR_RETURN(tests, FindTests(FromProto(request.budget())));
    }
    RETURN_IF_ERROR(ReportTests(tests, report_));
    for (const Subject& program : programs_) ReportProgram(program, tests, report_);
    report_.set_phase(v1::Hardening::PHASE_DONE);
    return std::move(report_);
  }

 private:
  absl::StatusOr<std::vector<NewTest>> FindTests(absl::Duration budget) {
    Begin(v1::Hardening::PHASE_SEARCHING);
    ASSIGN_OR_RETURN(const v1::Limits limits, LimitsOf(job_.task(), job_.host, job_.stop()));
    const bool has_reference =
        !programs_.empty() && programs_.front().role == Subject::Role::kReference;
    const absl::Duration time_limit =
        has_reference ? programs_.front().time_limit : FromProto(limits.cpu_time());
    const absl::Time end = absl::Now() + budget;
    const absl::Time shape_deadline = absl::Now() + (budget * kShapeShare);
    ASSIGN_OR_RETURN(const std::optional<Shape> shape, LearnInputShape(job_, shape_deadline));
    if (shape && absl::Now() > shape_deadline)
      report_.add_notes("there was no time to ask the validator for every bound; try more seconds");
    const absl::Duration slowest = has_reference ? programs_.front().slowest : absl::ZeroDuration();
    // Right programs need a margin, but no more than the problem's own tests leave them.
    NewInputs inputs(job_, shape ? &*shape : nullptr, std::max(time_limit / 2, slowest));
    Gaps gaps(shape ? &*shape : nullptr, job_.tests, slowest, time_limit);
    const auto counted = [this] { Send(); };

    std::vector<Subject*> subjects;
    subjects.reserve(programs_.size());
    for (Subject& program : programs_) subjects.push_back(&program);
    RETURN_IF_ERROR(TryNewInputs(job_, inputs, subjects, gaps,
                                 absl::Now() + (budget * kProgramsShare), report_, counted));
    Begin(v1::Hardening::PHASE_MUTATING);
    ASSIGN_OR_RETURN(mutants_, MakeMutants(job_, programs_, absl::Now() + (budget * kMutantsShare),
                                           *report_.mutable_mutants(), counted));
    for (Subject& mutant : mutants_) subjects.push_back(&mutant);
    Begin(v1::Hardening::PHASE_SEARCHING);
    RETURN_IF_ERROR(TryNewInputs(job_, inputs, subjects, gaps,
                                 std::max(end, absl::Now() + (budget / 10)), report_, counted));

    std::vector<std::string> notes = inputs.Notes();
    if (inputs.count() == 0)
      return absl::FailedPreconditionError("no new input could be tried: " +
                                           absl::StrJoin(notes, "; "));
    if (report_.mutants().tried() == 0)
      notes.emplace_back(
          "no mutant was tried; that needs the source of a right program, or more seconds");
    for (std::string& note : notes) report_.add_notes(std::move(note));
    Begin(v1::Hardening::PHASE_SHRINKING);
    std::erase_if(subjects, [](const Subject* subject) { return subject->BreaksChecker(); });
    return ChooseTests(job_, subjects, gaps, absl::Now() + (budget * kChoosingShare), report_);
  }

  void Begin(v1::Hardening::Phase phase) {
    report_.set_phase(phase);
    next_message_ = absl::InfinitePast();
    Send();
  }

  void Send() {
    if (absl::Now() < next_message_) return;
    v1::Hardening news;
    news.set_problem(report_.problem());
    news.set_problem_revision(report_.problem_revision());
    news.set_phase(report_.phase());
    news.set_seed(report_.seed());
    news.set_input_count(report_.input_count());
    *news.mutable_mutants() = report_.mutants();
    progress_(news);
    next_message_ = absl::Now() + absl::Milliseconds(100);
  }

  HardenJob job_;
  absl::FunctionRef<void(const v1::Hardening&)> progress_;
  absl::Time next_message_;
  v1::Hardening report_;
  std::vector<Subject> programs_;
  std::vector<Subject> mutants_;
};

}  // namespace

absl::StatusOr<v1::Hardening> Harden(const Task& task, const HostTools& host, Permits& permits,
                                     const worker::v1::Errand::Harden& request,
                                     absl::FunctionRef<void(const v1::Hardening&)> progress,
                                     const StopToken& stop) {
  const InputRunner inputs(task, permits, stop);
  return Hardener({.inputs = inputs, .host = host, .seed = request.seed()}, progress).Run(request);
}

}  // namespace assay
