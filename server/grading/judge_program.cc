#include "server/grading/judge_program.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "assay/v1/problem.pb.h"
#include "server/grading/run_tests.h"
#include "server/grading/time_limit.h"
#include "server/languages/language.h"
#include "server/os/file.h"
#include "server/os/host.h"
#include "server/os/parallel.h"
#include "server/problems/limits.h"
#include "server/sandbox/sandbox.h"
#include "server/status/status.h"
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

absl::StatusOr<std::string> AdmitProgram(Problem* problem, const Toolchains& toolchains,
                                         const v1::Program& program) {
  const Terms usual;
  const Terms& terms =
      problem == nullptr || problem->jury() == nullptr ? usual : problem->jury()->terms();
  RETURN_IF_ERROR(CheckSize(
      program, std::min(kMaxSourceBytes, terms.max_source_bytes.value_or(kMaxSourceBytes))));
  ASSIGN_OR_RETURN(std::string id, toolchains.Choose(program.language(), program.file_name()));
  if (const auto other = terms.substitutes.find(id);
      other != terms.substitutes.end() && program.language().empty()) {
    const auto defined = toolchains.definitions().find(other->second);
    if (defined != toolchains.definitions().end() && defined->second.tool.ok()) id = other->second;
  }
  if (terms.languages.empty() || std::ranges::count(terms.languages, id) > 0) return id;
  return absl::InvalidArgumentError(absl::StrCat(problem->description().id(), " takes only ",
                                                 absl::StrJoin(terms.languages, ", ")));
}

absl::StatusOr<std::optional<Contender>> EnterProgram(Problem& problem, Toolchains& toolchains,
                                                      const v1::Program& program,
                                                      v1::Submission& submission,
                                                      const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::string id, AdmitProgram(&problem, toolchains, program));
  ASSIGN_OR_RETURN(const Language* const language, toolchains.Find(id, stop));
  ASSIGN_OR_RETURN(Build build, Compile(*language, program, problem.description(), stop));
  return EnterBuild(problem, toolchains, id, std::move(build), submission, stop);
}

absl::StatusOr<std::optional<Contender>> EnterBuild(Problem& problem, Toolchains& toolchains,
                                                    std::string_view language, Build build,
                                                    v1::Submission& submission,
                                                    const StopToken& stop) {
  const v1::Problem& description = problem.description();
  ASSIGN_OR_RETURN(const v1::Limits limits, LimitsOf(problem, toolchains, stop));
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
  ASSIGN_OR_RETURN(Sandbox* const sandbox, toolchains.sandbox());
  return Contender(*sandbox, *std::move(build.executable), result.limits());
}

absl::StatusOr<v1::Submission> JudgeProgram(Problem& problem, Toolchains& toolchains,
                                            const v1::Payload::Source& work,
                                            const JudgingProgress& progress,
                                            const StopToken& stop) {
  v1::Submission submission;
  ASSIGN_OR_RETURN(const std::optional<Contender> contender,
                   EnterProgram(problem, toolchains, work.program(), submission, stop));
  if (!contender) return submission;
  if (progress.compiled) progress.compiled(submission);
  const TestPolicy policy = {.go_on_until_timeouts = work.run_all_tests() ? TestPolicy::kNever : 0,
                             .tested = progress.tested};
  RETURN_IF_ERROR(RunTests(problem, *contender, policy, submission, stop));
  return submission;
}

absl::StatusOr<v1::RunProgramResponse> RunProgram(Problem* problem, Toolchains& toolchains,
                                                  const v1::RunProgramRequest& request,
                                                  const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::string id, AdmitProgram(problem, toolchains, request.program()));
  ASSIGN_OR_RETURN(const Language* const language, toolchains.Find(id, stop));
  const v1::Problem& rules =
      problem == nullptr ? v1::Problem::default_instance() : problem->description();
  v1::Limits limits;
  limits.mutable_cpu_time()->set_seconds(5);
  limits.set_memory_bytes(512 * kMiB);
  if (problem != nullptr) {
    ASSIGN_OR_RETURN(limits, LimitsOf(*problem, toolchains, stop));
  }
  limits.clear_output_bytes();  // The output has to fit into the reply.

  v1::RunProgramResponse response;
  ASSIGN_OR_RETURN(Build build, Compile(*language, request.program(), rules, stop));
  *response.mutable_compilation() = build.compilation;
  if (!build.executable) {
    response.set_verdict(v1::VERDICT_COMPILE_ERROR);
    response.set_reason(build.reason);
    return response;
  }
  ASSIGN_OR_RETURN(Sandbox* const sandbox, toolchains.sandbox());
  const Contender contender(*sandbox, *std::move(build.executable),
                            WithAllowance(limits, rules, id));
  ASSIGN_OR_RETURN(TestRun run, contender.Run(Content::Own(CleanInput(request.input())), stop));
  response.set_verdict(run.result.verdict());
  response.set_reason(run.result.reason());
  *response.mutable_execution() = run.result.execution();
  response.set_output(std::move(run.output));
  return response;
}

absl::Status CompileTools(Problem& problem, int threads, const StopToken& stop) {
  if (problem.jury() == nullptr) return absl::OkStatus();
  const std::vector<Code> tools = problem.jury()->Tools();
  return ForEachInParallel(std::ssize(tools), threads, [&](int64_t i) {
    const std::string& name = tools[i].name;
    ASSIGN_OR_RETURN(const Build build, InContext(name, problem.jury()->Compile(tools[i], stop)));
    if (build.executable) return absl::OkStatus();
    return absl::InternalError(absl::StrCat(name, " does not compile: ", build.reason));
  });
}

v1::Payload::Source WorkOf(const v1::Submission& record) {
  v1::Payload::Source work = record.payload().source();
  work.mutable_program()->set_language(record.program().language());
  return work;
}

}  // namespace assay
