#include "server/judging/run_program.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "server/compare/parse_rules.h"
#include "server/judging/check.h"
#include "server/judging/judge_program.h"
#include "server/judging/time_limit.h"
#include "server/languages/submitted.h"
#include "server/sandbox/work_files.h"
#include "server/task/limits.h"
#include "server/text/decode.h"
#include "server/wire/allowance.h"

namespace assay {
namespace {

constexpr size_t kMaxRunArguments = 256;
constexpr size_t kMaxRunArgumentBytes = 32 << 10;
constexpr int kMaxRunCount = 100;
constexpr int kMaxRunProcesses = 1024;

const v1::Comparison& ComparisonOf(const Task& task, const v1::RunProgramRequest& request) {
  return request.has_comparison()
             ? request.comparison()
             : ComparisonFor(task.description, {.settings = &task.usual_settings});
}

// As in judging, there is room for twice the answer.
int64_t DefaultOutputLimit(const v1::RunProgramRequest& request) {
  return std::clamp<int64_t>(2 * std::ssize(request.expected_output()), RunLimits().output_bytes,
                             kMaxRunOutputBytes);
}

std::map<std::string, Content> WorkFilesOf(const v1::RunProgramRequest& request) {
  std::map<std::string, Content> files;
  for (const auto& [name, bytes] : request.files()) files[name] = Content::Borrow(bytes);
  return files;
}

absl::Status CheckRunArguments(const v1::RunProgramRequest& request) {
  std::vector<std::string_view> arguments;
  for (const auto* list : {&request.arguments(), &request.options().compiler_arguments(),
                           &request.options().runtime_arguments()}) {
    arguments.insert(arguments.end(), list->begin(), list->end());
  }
  const std::string text = absl::StrJoin(arguments, "");
  if (arguments.size() > kMaxRunArguments || text.size() > kMaxRunArgumentBytes ||
      absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError("there may be 256 arguments, of 32 KiB in all, without NUL");
  }
  return absl::OkStatus();
}

absl::Status CheckRunOptions(const v1::RunOptions& options) {
  const auto is_time = [](const google::protobuf::Duration& time) {
    return FromProto(time) > absl::ZeroDuration() && FromProto(time) <= 2 * kLongestTime;
  };
  if ((options.has_wall_time() && !is_time(options.wall_time())) ||
      (options.has_compile_time() && !is_time(options.compile_time()))) {
    return absl::InvalidArgumentError(
        "a limit on the wall clock must be more than 0 and up to 20 minutes");
  }
  if (options.stack_bytes() != 0 &&
      (options.stack_bytes() < kLeastStackBytes || options.stack_bytes() > kMostMemory)) {
    return absl::InvalidArgumentError("the stack may have 512 KiB to 64 GiB");
  }
  if (options.processes() < 0 || options.processes() > kMaxRunProcesses) {
    return absl::InvalidArgumentError("there may be up to 1024 processes");
  }
  if (options.run_count() < 0 || options.run_count() > kMaxRunCount) {
    return absl::InvalidArgumentError("there may be up to 100 runs");
  }
  if (std::cmp_greater(options.returned_files_size(), kMaxWorkFiles)) {
    return absl::InvalidArgumentError("up to 1024 files may be returned");
  }
  return absl::OkStatus();
}

absl::StatusOr<Build> CompileForRun(const Task& task, const HostTools& host, const std::string& id,
                                    const v1::RunProgramRequest& request, const StopToken& stop) {
  if (!request.has_options()) return CompileProgram(task, host, id, request.program(), stop);
  ASSIGN_OR_RETURN(const Language* const language, host.toolchains.Find(id, stop));
  SubmittedSources submitted =
      SourcesOf(request.program(), language->definition(), request.options());
  Sources& sources = submitted.sources;
  if (request.options().plain()) {
    for (const auto& [name, bytes] : request.files()) {
      if (!name.ends_with('/')) sources.resources[name] = bytes;
    }
  } else {
    sources.defines = {task.description.defines().begin(), task.description.defines().end()};
  }
  return language->CompileSubmitted(submitted, stop);
}

absl::StatusOr<CheckResult> CompareWithExpected(const Task& task,
                                                const v1::RunProgramRequest& request,
                                                Content output) {
  std::string expected =
      request.options().plain() ? request.expected_output() : CleanText(request.expected_output());
  if (request.options().trim_line_ends()) {
    using std::string_view_literals::operator""sv;
    constexpr std::string_view kWhitespaceAndNul = " \t\n\v\f\r\0"sv;
    ASSIGN_OR_RETURN(const std::string whole, output.Read(kMaxRunOutputBytes));
    output = Content::Own(TrimLineEnds(whole, kWhitespaceAndNul));
    expected = TrimLineEnds(expected, kWhitespaceAndNul);
  }
  return CompareContents(Content::Borrow(expected), output, ComparisonOf(task, request));
}

bool EndedWell(v1::Verdict verdict) {
  return verdict == v1::VERDICT_UNSPECIFIED || verdict == v1::VERDICT_ACCEPTED;
}

// They share the output's limit, since they too have to fit into the reply.
void AddReturnedFiles(const v1::RunOptions& options, std::map<std::string, std::string>& files,
                      int64_t limit, v1::RunProgramResponse& response) {
  int64_t bytes = std::ssize(response.output());
  for (const std::string& name : options.returned_files()) {
    auto file = files.extract(name);
    if (!file) continue;
    bytes += std::ssize(file.mapped());
    if (bytes <= limit) {
      (*response.mutable_files())[name] = std::move(file.mapped());
    } else if (EndedWell(response.verdict())) {
      response.set_verdict(v1::VERDICT_OUTPUT_LIMIT_EXCEEDED);
      response.set_reason("exceeded the output limit with the files to return");
    }
  }
}

// The last run, with the average time and memory of all.
absl::StatusOr<TestRun> RunRepeatedly(const TestRunner& test_runner,
                                      const TestRunner::Invocation& invocation, int most,
                                      const StopToken& stop) {
  absl::Duration time;
  int64_t memory = 0;
  for (int count = 1;; ++count) {
    ASSIGN_OR_RETURN(TestRun run, test_runner.Run(invocation, stop));
    v1::Execution& execution = *run.result.mutable_execution();
    time += FromProto(execution.cpu_time());
    memory += execution.peak_memory_bytes();
    if (EndedWell(run.result.verdict()) && count < most) continue;
    *execution.mutable_cpu_time() = ToProto(time / count);
    execution.set_peak_memory_bytes(memory / count);
    return run;
  }
}

}  // namespace

absl::StatusOr<std::string> AdmitRun(const Task& task, const LanguageDefinitions& languages,
                                     const v1::RunProgramRequest& request) {
  const v1::RunOptions& options = request.options();
  std::string id = request.program().language();
  if (id == kProjectLanguage && options.plain() && request.program().files().empty()) {
    RETURN_IF_ERROR(CheckFiles(request.program(), kMaxProgramBytes));
  } else {
    ASSIGN_OR_RETURN(id, AdmitProgram(task, languages, request.program()));
  }
  const Definition& language = languages.by_id().at(id);
  if (!options.compiler_arguments().empty() && !language.TakesCompilerArguments()) {
    return absl::InvalidArgumentError(id + " takes no arguments for a compiler");
  }
  if (!options.runtime_arguments().empty() && !language.TakesRuntimeArguments()) {
    return absl::InvalidArgumentError(id + " takes no arguments for its runtime");
  }
  return id;
}

absl::Status CheckRunRequest(const Task& task, const v1::RunProgramRequest& request) {
  if (request.has_options() && !task.id().empty()) {
    return absl::InvalidArgumentError("options are for a run without a problem");
  }
  RETURN_IF_ERROR(CheckRunOptions(request.options()));
  RETURN_IF_ERROR(CheckOverrides(request.limits()));
  if (request.limits().output_bytes() > kMaxRunOutputBytes ||
      std::ssize(request.expected_output()) > kMaxRunOutputBytes) {
    return absl::InvalidArgumentError(
        "a run's output limit and its expected output may be at most 32 MiB");
  }
  RETURN_IF_ERROR(CheckRunArguments(request));
  RETURN_IF_ERROR(CheckWorkFiles(WorkFilesOf(request), RunLimits().scratch_bytes));
  for (const auto& [name, bytes] : request.files()) {
    if (!request.options().plain() || name.size() <= kMaxPlainPathBytes) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("a file's path has more than ", kMaxPlainPathBytes, " bytes"));
  }
  if (!request.has_expected_output()) {
    return request.has_comparison()
               ? absl::InvalidArgumentError("a comparison needs an expected output")
               : absl::OkStatus();
  }
  if (task.description.has_checker() && !request.has_comparison()) {
    return absl::InvalidArgumentError(
        task.id() + " has several right answers, so say how to compare with the expected output");
  }
  return ParseRules(ComparisonOf(task, request)).status();
}

absl::StatusOr<v1::RunProgramResponse> RunProgram(const Task& task, const HostTools& host,
                                                  const v1::RunProgramRequest& request,
                                                  const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::string id, AdmitRun(task, host.languages, request));
  ASSIGN_OR_RETURN(v1::Limits limits, request.limits().has_cpu_time() ? task.description.limits()
                                                                      : LimitsOf(task, host, stop));
  limits.set_output_bytes(DefaultOutputLimit(request));
  OverrideLimits(request.limits(), limits);

  v1::RunProgramResponse response;
  ASSIGN_OR_RETURN(Build build, CompileForRun(task, host, id, request, stop));
  *response.mutable_compilation() = build.compilation;
  if (!build.executable) {
    response.set_verdict(v1::VERDICT_COMPILE_ERROR);
    response.set_reason(build.reason);
    // As for a missing main, of which the JVM's compilers say nothing.
    if (request.options().plain() && build.compilation.output().empty()) {
      response.mutable_compilation()->set_output(build.reason + "\n");
    }
    return response;
  }

  TestRunner::Invocation invocation = {
      .input = request.options().plain() ? Content::Borrow(request.input())
                                         : Content::Own(CleanInput(request.input())),
      .arguments = {request.arguments().begin(), request.arguments().end()},
      .files = WorkFilesOf(request),
      .program_files = {.input = task.description.input_file(),
                        .output = task.description.output_file()}};
  // What a project's build has left takes their place.
  if (id == kProjectLanguage) {
    std::erase_if(invocation.files, [](const auto& file) { return !file.first.ends_with('/'); });
  }
  if (request.has_expected_output()) {
    invocation.check = [&](const Content& output) {
      return CompareWithExpected(task, request, output);
    };
  }
  const TestRunner test_runner(
      host.runner, *std::move(build.executable),
      WithAllowance(limits, host.languages.AllowanceOf(id, task.description)), request.options());
  ASSIGN_OR_RETURN(TestRun run,
                   RunRepeatedly(test_runner, invocation, request.options().run_count(), stop));
  response.set_verdict(run.result.verdict());
  response.set_reason(run.result.reason());
  if (run.result.has_difference()) *response.mutable_difference() = run.result.difference();
  *response.mutable_execution() = run.result.execution();
  response.set_output(std::move(run.output));
  response.set_errors(std::move(run.errors));
  AddReturnedFiles(request.options(), run.work_files, limits.output_bytes(), response);
  return response;
}

}  // namespace assay
