#include "server/judging/judge_program.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "assay/v1/problem.pb.h"
#include "server/judging/answer_files.h"
#include "server/judging/run_tests.h"
#include "server/judging/time_limit.h"
#include "server/jury/code_compiler.h"
#include "server/languages/language.h"
#include "server/languages/submitted.h"
#include "server/os/host.h"
#include "server/os/parallel.h"
#include "server/sandbox/runner.h"
#include "server/status/status.h"
#include "server/task/edits.h"
#include "server/task/limits.h"
#include "server/text/content.h"
#include "server/text/decode.h"
#include "server/text/escape.h"

namespace assay {
namespace {

// The task as this work asks for it. Empty if that is the task itself, which may be large to copy.
absl::StatusOr<std::optional<Task>> TaskAsAsked(const Task& task, const HostTools& host,
                                                const v1::Payload::Source& work,
                                                const StopToken& stop) {
  if (!work.samples_only() && !work.has_limits()) return std::nullopt;
  if (work.samples_only()) RETURN_IF_ERROR(RequireSamples(task));
  Task asked = work.samples_only() ? WithOnlySamples(task) : task;
  // A derived time limit is cached for the revision, so this work's other limits must not bear on
  // it.
  if (!work.limits().has_cpu_time()) {
    ASSIGN_OR_RETURN(*asked.description.mutable_limits(), LimitsOf(task, host, stop));
  }
  OverrideLimits(work.limits(), *asked.description.mutable_limits());

  return asked;
}

void MarkRunning(const Task& task, v1::Submission& submission) {
  submission.set_problem(task.id());
  submission.set_problem_revision(task.revision());
  submission.set_state(v1::Submission::STATE_RUNNING);
  submission.mutable_program()->set_test_count(task.description.test_count());
  submission.mutable_program()->set_host(Printable(HostName()));
}

// Null after a compile error.
absl::StatusOr<std::unique_ptr<TestSubject>> PrepareSubmission(const Task& task,
                                                               const HostTools& host,
                                                               const v1::Program& program,
                                                               v1::Submission& submission,
                                                               const StopToken& stop) {
  if (task.description.output_only()) {
    MarkRunning(task, submission);
    ASSIGN_OR_RETURN(AnswerFiles answers, AnswerFiles::Of(task, program));
    return std::make_unique<AnswerFiles>(std::move(answers));
  }
  ASSIGN_OR_RETURN(std::optional<TestRunner> test_runner,
                   PrepareProgram(task, host, program, submission, stop));
  return test_runner ? std::make_unique<TestRunner>(*std::move(test_runner)) : nullptr;
}

}  // namespace

absl::StatusOr<std::string> AdmitProgram(const Task& task, const LanguageDefinitions& languages,
                                         const v1::Program& program) {
  const int64_t max_bytes =
      std::min(kMaxProgramBytes, task.max_source_bytes.value_or(kMaxProgramBytes));
  ASSIGN_OR_RETURN(std::string id, CheckProgram(program, languages, max_bytes));
  const auto substitute = task.substitutes.find(id);
  if (substitute != task.substitutes.end() && program.language().empty() &&
      languages.IsInstalled(substitute->second)) {
    id = substitute->second;
  }
  const auto& allowed = task.description.languages();
  const auto base_of = [&](const std::string& name) {
    const auto found = languages.by_id().find(name);
    return found == languages.by_id().end() ? "" : found->second.data.variant_of();
  };
  const auto allows_it = [&](const std::string& name) { return name == id || name == base_of(id); };
  if (allowed.empty() || std::ranges::any_of(allowed, allows_it)) return id;
  // An extension says nothing of the variant.
  const auto variant = std::ranges::find(allowed, id, base_of);
  if (program.language().empty() && variant != allowed.end()) return *variant;
  return absl::InvalidArgumentError(
      absl::StrCat(task.id(), " takes only ", absl::StrJoin(allowed, ", ")));
}

absl::StatusOr<std::string> AdmitSubmission(const Task& task, const LanguageDefinitions& languages,
                                            const v1::Program& program) {
  if (!task.description.output_only()) return AdmitProgram(task, languages, program);
  RETURN_IF_ERROR(AnswerFiles::Of(task, program).status());
  return "";
}

absl::StatusOr<std::optional<TestRunner>> PrepareProgram(const Task& task, const HostTools& host,
                                                         const v1::Program& program,
                                                         v1::Submission& submission,
                                                         const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::string id, AdmitProgram(task, host.languages, program));
  ASSIGN_OR_RETURN(Build build, CompileProgram(task, host, id, program, stop));
  return PrepareBuild(task, host, id, std::move(build), submission, stop);
}

absl::StatusOr<std::optional<TestRunner>> PrepareBuild(const Task& task, const HostTools& host,
                                                       const std::string& language, Build build,
                                                       v1::Submission& submission,
                                                       const StopToken& stop) {
  const v1::Problem& description = task.description;
  ASSIGN_OR_RETURN(const v1::Limits limits, LimitsOf(task, host, stop));
  MarkRunning(task, submission);
  v1::ProgramResult& result = *submission.mutable_program();
  result.set_language(language);
  *result.mutable_limits() =
      WithAllowance(limits, host.languages.AllowanceOf(language, description));
  *result.mutable_compilation() = std::move(build.compilation);
  if (!build.executable) {
    submission.set_state(v1::Submission::STATE_DONE);
    submission.set_verdict(v1::VERDICT_COMPILE_ERROR);
    submission.set_reason(build.reason);
    return std::nullopt;
  }
  ASSIGN_OR_RETURN(const TimeScale scale, host.timing.Scale());
  return TestRunner(host.runner, *std::move(build.executable), result.limits(), scale);
}

absl::StatusOr<v1::Submission> JudgeProgram(const Task& whole, const HostTools& host,
                                            const v1::Payload::Source& work,
                                            SpareSlots& spare_slots,
                                            const JudgingProgress& progress,
                                            const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::optional<Task> asked, TaskAsAsked(whole, host, work, stop));
  const Task& task = asked ? *asked : whole;
  v1::Submission submission;
  ASSIGN_OR_RETURN(const std::unique_ptr<TestSubject> subject,
                   PrepareSubmission(task, host, work.program(), submission, stop));
  if (subject == nullptr) return submission;
  if (progress.compiled) progress.compiled(submission);
  const TestPolicy policy = {
      .go_on_until_timeouts = work.run_all_tests() ? TestPolicy::kUnlimited : 0,
      .spare_slots = &spare_slots,
      .tested = progress.tested};
  RETURN_IF_ERROR(RunTests(task, *subject, policy, submission, stop));
  if (work.samples_only()) submission.clear_score();
  return submission;
}

absl::StatusOr<Build> CompileProgram(const Task& task, const HostTools& host,
                                     const std::string& language, const v1::Program& program,
                                     const StopToken& stop) {
  return CodeCompiler(task, host).CompileSubmitted(program, language, stop);
}

absl::Status CompileAll(const Task& task, std::span<const Code> programs, const HostTools& host,
                        const StopToken& stop) {
  CodeCompiler compiler(task, host);
  return ForEachInParallel(std::ssize(programs), host.runner.slots(),
                           [&](int64_t i) { return compiler.Require(programs[i], stop).status(); });
}

absl::StatusOr<std::vector<std::string>> CheckHarnesses(const Task& task, const HostTools& host,
                                                        const StopToken& stop) {
  CodeCompiler compiler(task, host);
  std::vector<std::string> untried;
  for (const auto& [language, harness] : task.harnesses.by_language) {
    ASSIGN_OR_RETURN(const Code* const example,
                     compiler.TryHarness(harness, /*like=*/nullptr, stop));
    if (example == nullptr) untried.push_back(language.empty() ? "other languages" : language);
  }
  return untried;
}

}  // namespace assay
