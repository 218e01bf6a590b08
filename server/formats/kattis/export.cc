#include "server/formats/kattis/export.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "server/formats/kattis/export_parts.h"
#include "server/task/limits.h"
#include "server/text/decode.h"
#include "server/text/sha256.h"
#include "server/wire/time.h"

namespace assay {

namespace {

int64_t WholeMebibytes(int64_t bytes) { return (bytes + kMiB - 1) / kMiB; }

// Of version 8, which leaves the bits to its maker. It stays the same across revisions.
std::string UuidOf(const Task& task) {
  const std::string hex = Sha256().AddField(task.id()).AddField(task.description.title()).Finish();
  return absl::StrCat(hex.substr(0, 8), "-", hex.substr(8, 4), "-8", hex.substr(12, 3), "-8",
                      hex.substr(15, 3), "-", hex.substr(18, 12));
}

std::vector<std::string> ProblemTypes(const Task& task) {
  const v1::Problem& problem = task.description;
  std::vector<std::string> types = {problem.has_scoring() ? "scoring" : "pass-fail"};
  if (problem.interactive()) types.emplace_back("interactive");
  if (task.passes > 1) types.emplace_back("multi-pass");
  if (problem.output_only()) types.emplace_back("submit-answer");
  return types;
}

// A stated limit on output is exact, so it has to leave the room that Assay leaves.
int64_t ExportedOutputLimit(const KattisExport& job, int64_t largest_answer) {
  if (job.task.output_limit_is_exact) return job.options.limits.output_bytes();
  int64_t limit =
      std::max(WithAllowance(job.options.limits, {}).output_bytes(), 2 * largest_answer);
  const v1::Problem& problem = job.task.description;
  for (const Test& test : job.task.tests) {
    limit = std::max(limit, RoomForOtherOutputs(
                                problem, test.settings.comparison.value_or(problem.comparison())));
  }
  return limit;
}

std::string LimitsYaml(const KattisExport& job, int64_t largest_answer) {
  const Task& task = job.task;
  const double seconds = absl::ToDoubleSeconds(FromProto(job.options.limits.cpu_time()));
  // Other formats promise no margins, which Kattis's tools would then hold against the solutions.
  const TimeRules margins =
      task.time_rules.are_binding ? task.time_rules : TimeRules{.fast_factor = 1, .slow_factor = 1};
  std::string yaml = absl::StrCat("limits:\n  time_limit: ", YamlNumber(seconds), "\n");
  if (seconds != std::floor(seconds))
    absl::StrAppend(&yaml, "  time_resolution: ", YamlNumber(seconds), "\n");
  absl::StrAppend(&yaml, "  time_multipliers:\n    ac_to_time_limit: ", margins.fast_factor,
                  "\n    time_limit_to_tle: ", margins.slow_factor,
                  "\n  memory: ", WholeMebibytes(job.options.limits.memory_bytes()),
                  "\n  output: ", WholeMebibytes(ExportedOutputLimit(job, largest_answer)),
                  "\n  code: ", task.max_source_bytes.value_or(kMiB) / 1024, "\n");
  if (task.passes > 1) absl::StrAppend(&yaml, "  validation_passes: ", task.passes, "\n");
  if (!task.description.has_checker() && !task.description.interactive()) return yaml;
  // adapter.py keeps the output and the answer among the feedback files.
  const RunLimits& jury = task.programs.limits;
  const int64_t feedback =
      jury.scratch_bytes + ExportedOutputLimit(job, largest_answer) + largest_answer;
  return absl::StrCat(yaml, "  validation_time: ", absl::ToInt64Seconds(jury.cpu_time),
                      "\n  validation_memory: ", WholeMebibytes(jury.memory_bytes),
                      "\n  validation_output: ", WholeMebibytes(feedback), "\n");
}

std::string ProblemYaml(const KattisExport& job, int64_t largest_answer) {
  const v1::Problem& problem = job.task.description;
  std::string yaml =
      absl::StrCat("problem_format_version: 2025-09\ntype: ", YamlList(ProblemTypes(job.task)),
                   "\nname: ", YamlText(problem.title().empty() ? problem.id() : problem.title()),
                   "\nuuid: ", UuidOf(job.task), "\n", LimitsYaml(job, largest_answer));
  std::set<std::string> codes;
  for (const std::string& id : problem.languages()) codes.insert(KattisLanguageCode(id));
  for (const char* unknown : {"nasm", "project", "r", "script", "text"}) {
    if (codes.size() > 1 && codes.erase(unknown) > 0)
      job.package.ReportLeftOut(absl::StrCat("the language ", unknown, ", which the format lacks"));
  }
  if (!codes.empty())
    absl::StrAppend(&yaml, "languages: ", YamlList(std::vector(codes.begin(), codes.end())), "\n");
  return yaml;
}

void ReportSettingsLeftOut(const Task& task, PackageWriter& package) {
  const v1::Problem& problem = task.description;
  package.ReportLeftOut(
      problem.format() == "plugin"
          ? "a full statement: statement/ has the summary"
          : "the statement, the credits and the licence, which Assay does not read");
  if (!problem.allowances().empty() || problem.default_allowances())
    package.ReportLeftOut("the allowances: every language gets the same limits");
  std::vector<std::string> macros(problem.defines().begin(), problem.defines().end());
  std::erase(macros, "ONLINE_JUDGE");
  if (!macros.empty()) package.ReportLeftOut("the macros " + absl::StrJoin(macros, ", "));
  if (task.has_generator) package.ReportLeftOut("the generators: the tests are written out");
  if (!problem.input_file().empty() || !problem.output_file().empty())
    package.ReportLeftOut(
        "the named input and output files: programs have to use stdin and stdout");
  if (task.lower_scores_are_better)
    package.ReportMissing("that lower scores are better, which the format cannot say");
  if (!task.validator_tests.empty()) package.ReportLeftOut("the tests of the validators");
  for (const std::string& unread : task.left_out) package.ReportLeftOut(unread);
}

}  // namespace

absl::Status ExportKattis(const Task& task, const ExportOptions& options, PackageWriter& package,
                          const StopToken& stop) {
  ASSIGN_OR_RETURN(const JurySources sources, task.jury->Sources(stop));
  ASSIGN_OR_RETURN(const bool adapts_scores, NeedsScoresAdapted(task, stop));
  const KattisExport job = {.task = task,
                            .options = options,
                            .sources = sources,
                            .package = package,
                            .stop = stop,
                            .adapts_scores = adapts_scores};
  RETURN_IF_ERROR(ExportValidators(job));
  RETURN_IF_ERROR(ExportSolutions(job));
  ASSIGN_OR_RETURN(const int64_t largest_answer, ExportTests(job));
  RETURN_IF_ERROR(job.WriteText("statement/problem.en.md", task.description.summary() + "\n"));
  ReportSettingsLeftOut(task, package);
  return job.WriteText("problem.yaml", ProblemYaml(job, largest_answer));
}

bool IsKattisScript(const Path& path) {
  return !IsWithin(path, "data") && (path.filename() == "build" || path.filename() == "run");
}

absl::Status KattisExport::WriteFiles(const std::string& folder,
                                      const std::map<std::string, std::string>& files) const {
  for (const auto& [name, text] : files)
    RETURN_IF_ERROR(WriteText(absl::StrCat(folder, "/", name), text));
  return absl::OkStatus();
}

std::string KattisName(std::string_view path) {
  constexpr size_t kLongest = 100;
  std::string name(path.substr(path.rfind('/') + 1));
  if (name.ends_with(".c++")) name.replace(name.size() - 2, 2, "pp");
  name.erase(0, name.size() - std::min(name.size(), kLongest));
  std::ranges::replace_if(
      name, [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '-' && c != '_'; },
      '_');
  return name.empty() || name[0] == '.' || name[0] == '-' ? "_" + name : name;
}

std::string KattisLanguageCode(const std::string& id) {
  if (id == "python" || id == "pypy") return "python3";
  if (id == "delphi") return "pascal";
  if (id == "node") return "javascript";
  if (id.starts_with("cpp")) return "cpp";
  const bool is_c =
      id == "c-clang" || (id.size() == 3 && id[0] == 'c' && absl::ascii_isdigit(id[1]));
  return is_c ? "c" : id;
}

std::string YamlText(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : ToValidUtf8(text)) {
    if (byte == '"' || byte == '\\') quoted += '\\';
    quoted += absl::ascii_iscntrl(byte) ? absl::StrFormat("\\u%04x", byte) : std::string(1, byte);
  }
  return quoted + "\"";
}

std::string YamlList(std::span<const std::string> texts) {
  const auto append = [](std::string* list, const std::string& text) { *list += YamlText(text); };
  return absl::StrCat("[", absl::StrJoin(texts, ", ", append), "]");
}

std::string YamlNumber(double number) {
  std::array<char, 400> text;  // The least double has 324 decimals.
  return {text.data(),
          std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr};
}

}  // namespace assay
