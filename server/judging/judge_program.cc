#include "server/judging/judge_program.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "assay/v1/problem.pb.h"
#include "server/judging/run_tests.h"
#include "server/judging/time_limit.h"
#include "server/jury/code_compiler.h"
#include "server/languages/language.h"
#include "server/os/file.h"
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

constexpr int64_t kMaxSourceBytes = kMiB;
constexpr size_t kMaxFileNameBytes = 256;

absl::Status CheckSize(const v1::Program& program, int64_t max_bytes) {
  if (program.file_name().size() > kMaxFileNameBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("file_name is longer than the limit of ", kMaxFileNameBytes, " bytes"));
  }
  if (program.source().empty()) return absl::InvalidArgumentError("the source is empty");
  if (std::ssize(program.source()) <= max_bytes) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the source has ", program.source().size(), " bytes; the limit is ", max_bytes));
}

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

}  // namespace

absl::StatusOr<std::string> AdmitProgram(const Task& task, const LanguageDefinitions& languages,
                                         const v1::Program& program) {
  RETURN_IF_ERROR(CheckSize(
      program, std::min(kMaxSourceBytes, task.max_source_bytes.value_or(kMaxSourceBytes))));
  ASSIGN_OR_RETURN(std::string id, languages.Choose(program.language(), program.file_name()));
  const auto substitute = task.substitutes.find(id);
  if (substitute != task.substitutes.end() && program.language().empty() &&
      languages.IsInstalled(substitute->second)) {
    id = substitute->second;
  }
  const auto& allowed = task.description.languages();
  if (allowed.empty() || std::ranges::count(allowed, id) > 0) return id;
  return absl::InvalidArgumentError(
      absl::StrCat(task.id(), " takes only ", absl::StrJoin(allowed, ", ")));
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
                                                       std::string_view language, Build build,
                                                       v1::Submission& submission,
                                                       const StopToken& stop) {
  const v1::Problem& description = task.description;
  ASSIGN_OR_RETURN(const v1::Limits limits, LimitsOf(task, host, stop));
  submission.set_problem(description.id());
  submission.set_problem_revision(description.revision());
  v1::ProgramResult& result = *submission.mutable_program();
  result.set_language(language);
  *result.mutable_limits() = WithAllowance(limits, description, language);
  *result.mutable_compilation() = std::move(build.compilation);
  result.set_test_count(description.test_count());
  result.set_host(Printable(HostName()));
  if (!build.executable) {
    submission.set_state(v1::Submission::STATE_DONE);
    submission.set_verdict(v1::VERDICT_COMPILE_ERROR);
    submission.set_reason(build.reason);
    return std::nullopt;
  }
  submission.set_state(v1::Submission::STATE_RUNNING);
  return TestRunner(host.runner, *std::move(build.executable), result.limits());
}

absl::StatusOr<v1::Submission> JudgeProgram(const Task& whole, const HostTools& host,
                                            const v1::Payload::Source& work,
                                            const JudgingProgress& progress,
                                            const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::optional<Task> asked, TaskAsAsked(whole, host, work, stop));
  const Task& task = asked ? *asked : whole;
  v1::Submission submission;
  ASSIGN_OR_RETURN(const std::optional<TestRunner> test_runner,
                   PrepareProgram(task, host, work.program(), submission, stop));
  if (!test_runner) return submission;
  if (progress.compiled) progress.compiled(submission);
  const TestPolicy policy = {
      .go_on_until_timeouts = work.run_all_tests() ? TestPolicy::kUnlimited : 0,
      .tested = progress.tested};
  RETURN_IF_ERROR(RunTests(task, *test_runner, policy, submission, stop));
  if (work.samples_only()) submission.clear_score();
  return submission;
}

absl::StatusOr<Build> CompileProgram(const Task& task, const HostTools& host,
                                     const std::string& language, const v1::Program& program,
                                     const StopToken& stop) {
  ASSIGN_OR_RETURN(const Language* const compiler, host.toolchains.Find(language, stop));
  const auto& defines = task.description.defines();
  return compiler->CompileSubmitted(program.source(), {defines.begin(), defines.end()}, stop);
}

absl::Status CompileAll(const Task& task, std::span<const Code> programs, const HostTools& host,
                        const StopToken& stop) {
  CodeCompiler compiler(task, host);
  return ForEachInParallel(std::ssize(programs), host.runner.slots(),
                           [&](int64_t i) { return compiler.Require(programs[i], stop).status(); });
}

}  // namespace assay
