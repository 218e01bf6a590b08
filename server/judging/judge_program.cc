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

absl::StatusOr<Build> Compile(const Language& language, const v1::Program& program,
                              const v1::Problem& problem, const StopToken& stop) {
  return language.CompileSubmitted(program.source(),
                                   {problem.defines().begin(), problem.defines().end()}, stop);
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
  if (task.languages.empty() || std::ranges::count(task.languages, id) > 0) return id;
  return absl::InvalidArgumentError(
      absl::StrCat(task.id(), " takes only ", absl::StrJoin(task.languages, ", ")));
}

absl::StatusOr<std::optional<TestRunner>> PrepareProgram(const Task& task, const HostTools& host,
                                                         const v1::Program& program,
                                                         v1::Submission& submission,
                                                         const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::string id, AdmitProgram(task, host.languages, program));
  ASSIGN_OR_RETURN(const Language* const language, host.toolchains.Find(id, stop));
  ASSIGN_OR_RETURN(Build build, Compile(*language, program, task.description, stop));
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
  result.set_test_count(description.tests_size());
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

absl::StatusOr<v1::Submission> JudgeProgram(const Task& task, const HostTools& host,
                                            const v1::Payload::Source& work,
                                            const JudgingProgress& progress,
                                            const StopToken& stop) {
  v1::Submission submission;
  ASSIGN_OR_RETURN(const std::optional<TestRunner> test_runner,
                   PrepareProgram(task, host, work.program(), submission, stop));
  if (!test_runner) return submission;
  if (progress.compiled) progress.compiled(submission);
  const TestPolicy policy = {
      .go_on_until_timeouts = work.run_all_tests() ? TestPolicy::kUnlimited : 0,
      .tested = progress.tested};
  RETURN_IF_ERROR(RunTests(task, *test_runner, policy, submission, stop));
  return submission;
}

absl::StatusOr<v1::RunProgramResponse> RunProgram(const Task& task, const HostTools& host,
                                                  const v1::RunProgramRequest& request,
                                                  const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::string id, AdmitProgram(task, host.languages, request.program()));
  ASSIGN_OR_RETURN(const Language* const language, host.toolchains.Find(id, stop));
  const v1::Problem& rules = task.description;
  ASSIGN_OR_RETURN(v1::Limits limits, LimitsOf(task, host, stop));
  limits.clear_output_bytes();  // The output has to fit into the reply.

  v1::RunProgramResponse response;
  ASSIGN_OR_RETURN(Build build, Compile(*language, request.program(), rules, stop));
  *response.mutable_compilation() = build.compilation;
  if (!build.executable) {
    response.set_verdict(v1::VERDICT_COMPILE_ERROR);
    response.set_reason(build.reason);
    return response;
  }
  const TestRunner test_runner(host.runner, *std::move(build.executable),
                               WithAllowance(limits, rules, id));
  ASSIGN_OR_RETURN(TestRun run, test_runner.Run(Content::Own(CleanInput(request.input())), stop));
  response.set_verdict(run.result.verdict());
  response.set_reason(run.result.reason());
  *response.mutable_execution() = run.result.execution();
  response.set_output(std::move(run.output));
  return response;
}

absl::Status CompileAll(const Task& task, std::span<const Code> programs, const HostTools& host,
                        const StopToken& stop) {
  CodeCompiler compiler(task, host);
  return ForEachInParallel(std::ssize(programs), host.runner.slots(),
                           [&](int64_t i) { return compiler.Require(programs[i], stop).status(); });
}

}  // namespace assay
