#include "server/judging/run_program.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "server/judging/check.h"
#include "server/judging/judge_program.h"
#include "server/judging/time_limit.h"
#include "server/languages/submitted.h"
#include "server/task/limits.h"
#include "server/text/decode.h"

namespace assay {
namespace {

// As in judging, there is room for twice the answer.
int64_t DefaultOutputLimit(const v1::RunProgramRequest& request) {
  return std::clamp<int64_t>(2 * std::ssize(request.expected_output()), RunLimits().output_bytes,
                             kMaxRunOutputBytes);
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
  absl::Duration scaled_time;
  int64_t memory = 0;
  for (int count = 1;; ++count) {
    ASSIGN_OR_RETURN(TestRun run, test_runner.Run(invocation, stop));
    v1::Execution& execution = *run.result.mutable_execution();
    time += FromProto(execution.cpu_time());
    scaled_time += FromProto(execution.scaled_cpu_time());
    memory += execution.peak_memory_bytes();
    if (EndedWell(run.result.verdict()) && count < most) continue;
    *execution.mutable_cpu_time() = ToProto(time / count);
    *execution.mutable_scaled_cpu_time() = ToProto(scaled_time / count);
    if (count > 1 && time > absl::ZeroDuration())
      execution.set_time_factor(absl::FDivDuration(time, scaled_time));
    execution.set_peak_memory_bytes(memory / count);
    return run;
  }
}

}  // namespace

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
  // Whoever gives a limit on the wall clock means this host's own seconds.
  ASSIGN_OR_RETURN(const TimeScale scale,
                   request.options().has_wall_time() ? TimeScale() : host.timing.Scale());
  const TestRunner test_runner(
      host.runner, *std::move(build.executable),
      WithAllowance(limits, host.languages.AllowanceOf(id, task.description)), scale,
      request.options());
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
