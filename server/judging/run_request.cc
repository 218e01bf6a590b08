#include "server/judging/run_request.h"

#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "server/compare/parse_rules.h"
#include "server/judging/check.h"
#include "server/judging/judge_program.h"
#include "server/languages/submitted.h"
#include "server/sandbox/work_files.h"
#include "server/task/limits.h"
#include "server/wire/allowance.h"

namespace assay {
namespace {

constexpr size_t kMaxRunArguments = 256;
constexpr size_t kMaxRunArgumentBytes = 32 << 10;
constexpr int kMaxRunCount = 100;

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
  if (options.processes() < 0 || options.processes() > kMaxProcesses) {
    return absl::InvalidArgumentError(
        absl::StrCat("there may be up to ", kMaxProcesses, " processes"));
  }
  if (options.run_count() < 0 || options.run_count() > kMaxRunCount) {
    return absl::InvalidArgumentError("there may be up to 100 runs");
  }
  if (std::cmp_greater(options.returned_files_size(), kMaxWorkFiles)) {
    return absl::InvalidArgumentError("up to 1024 files may be returned");
  }
  return absl::OkStatus();
}

}  // namespace

const v1::Comparison& ComparisonOf(const Task& task, const v1::RunProgramRequest& request) {
  return request.has_comparison()
             ? request.comparison()
             : ComparisonFor(task.description, {.settings = &task.usual_settings});
}

std::map<std::string, Content> WorkFilesOf(const v1::RunProgramRequest& request) {
  std::map<std::string, Content> files;
  for (const auto& [name, bytes] : request.files()) files[name] = Content::Borrow(bytes);
  return files;
}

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

}  // namespace assay
