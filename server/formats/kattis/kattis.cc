// problem.yaml, DOMjudge's additions to it, and the package's own programs.

#include "server/formats/kattis/kattis.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "server/formats/code.h"
#include "server/languages/language.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr std::string_view kKeys =
    "problem_format_version type name uuid version author credits source source_url license "
    "rights_owner embargo_until limits validation validator_flags grading scoring keywords "
    "languages allow_file_writing constants";
constexpr std::string_view kLimitKeys =
    "time_limit time_resolution time_multipliers time_multiplier time_safety_margin memory output "
    "code compilation_time compilation_memory validation_time validation_memory validation_output "
    "validation_passes";

struct Kinds {
  bool interactive = false;
  bool multi_pass = false;
  bool custom = false;
};

Kinds ReadKinds(const Settings& yaml, KattisDialect& dialect) {
  const std::string version = yaml.Text("problem_format_version").value_or("legacy");
  dialect.legacy = version == "legacy" || version == "legacy-icpc";
  if (!dialect.legacy && version != "2025-09" && version != "2023-07-draft") {
    yaml.Fail("problem_format_version", Quote(version) + " is not supported");
  }
  Kinds kinds;
  const std::map<std::string, bool*> meanings = {
      {"pass-fail", nullptr},           {"default", nullptr},
      {"scoring", &dialect.scoring},    {"score", &dialect.validator_scores},
      {"custom", &kinds.custom},        {"interactive", &kinds.interactive},
      {"multi-pass", &kinds.multi_pass}};
  for (const char* key : {"type", "validation"}) {
    for (const std::string& word : yaml.Words(key).value_or(SplitWords(""))) {
      const auto meaning = meanings.find(word);
      if (meaning == meanings.end()) {
        yaml.Fail(key, Quote(word) + " is not supported");
      } else if (meaning->second != nullptr) {
        *meaning->second = true;
      }
    }
  }
  dialect.minimises =
      yaml.Map(yaml.Has("grading") ? "grading" : "scoring").Text("objective") == "min";
  dialect.validator_flags = yaml.Words("validator_flags").value_or(SplitWords(""));
  return kinds;
}

void ReadLimits(const Settings& yaml, const KattisDialect& dialect, Task& task) {
  yaml.AllowOnly(kLimitKeys);
  const auto mebibytes = [&](const char* key, double usual) {
    return static_cast<int64_t>(yaml.Number(key, 1, 65'536).value_or(usual) * kMiB);
  };
  v1::Limits& limits = *task.description.mutable_limits();
  if (const auto seconds = yaml.Number("time_limit", 0.001, 600)) {
    *limits.mutable_cpu_time() = ToProto(absl::Seconds(*seconds));
  }
  limits.set_memory_bytes(mebibytes("memory", 2048));
  limits.set_output_bytes(mebibytes("output", 8));

  if (const auto kib = yaml.Number("code", 1, 1024)) task.max_source_bytes = *kib * 1024;
  task.time_step = absl::Seconds(yaml.Number("time_resolution", 0.001, 600).value_or(1));
  task.time_factor =
      yaml.Map("time_multipliers")
          .Number("ac_to_time_limit", 1, 1000)
          .value_or(yaml.Number("time_multiplier", 1, 1000).value_or(dialect.legacy ? 5 : 2));

  RunLimits& jury = task.programs.limits;
  jury.cpu_time = absl::Seconds(yaml.Number("validation_time", 1, 600).value_or(60));
  jury.wall_time = jury.cpu_time * 2;
  jury.memory_bytes = std::max(mebibytes("validation_memory", 2048), limits.memory_bytes());
  jury.scratch_bytes = std::max(mebibytes("validation_output", 8), jury.scratch_bytes);
  if (yaml.Number("compilation_time", 1, 1e6) > absl::ToDoubleSeconds(kCompileLimits.cpu_time)) {
    yaml.Fail("compilation_time", "it is more than compilers get here");
  }
  if (mebibytes("compilation_memory", 1) > kCompileLimits.memory_bytes) {
    yaml.Fail("compilation_memory", "it is more than compilers get here");
  }
}

void ReadConstants(const Settings& constants, Task& task) {
  for (const std::string& name : constants.Keys()) {
    std::string& plain = task.constants["{{" + name + "}}"];
    if (!constants.HasMap(name)) {
      task.constants["{{" + name + ".value}}"] = plain = constants.Text(name).value_or("");
      continue;
    }
    const Settings variants = constants.Map(name);
    plain = variants.Text("value").value_or("");
    for (const std::string& variant : variants.Keys()) {
      task.constants[absl::StrCat("{{", name, ".", variant, "}}")] =
          variants.Text(variant).value_or("");
    }
  }
}

std::string TitleOf(const Settings& yaml) {
  if (!yaml.HasMap("name")) return yaml.Text("name").value_or("");
  const Settings names = yaml.Map("name");
  return names.Keys().empty() ? ""
                              : names.Text(names.Has("en") ? "en" : names.Keys()[0]).value_or("");
}

absl::Status SetTimeLimit(std::string_view file, std::string_view text, v1::Problem& description) {
  double seconds = 0;
  if (!absl::SimpleAtod(text, &seconds) || !(seconds > 0 && seconds <= 600)) {
    return absl::InvalidArgumentError(
        absl::StrCat(file, ": the time limit is ", Quote(text), ", expected up to 600 seconds"));
  }
  // A limit in problem.yaml takes precedence.
  if (description.limits().has_cpu_time()) return absl::OkStatus();
  *description.mutable_limits()->mutable_cpu_time() = ToProto(absl::Seconds(seconds));
  return absl::OkStatus();
}

absl::Status ReadDomjudgeFiles(PackageFiles& files, v1::Problem& description) {
  if (const std::string name = ".timelimit"; files.Has(name)) {
    ASSIGN_OR_RETURN(const std::string text, files.Read(name));
    RETURN_IF_ERROR(SetTimeLimit(name, text, description));
  }
  const std::string name = "domjudge-problem.ini";
  if (!files.Has(name)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string text, files.Read(name));
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(line, absl::MaxSplits('=', 1));
    const std::string_view key = absl::StripAsciiWhitespace(parts.first);
    std::string_view value = absl::StripAsciiWhitespace(parts.second);
    if (value.size() >= 2 && absl::StrContains("'\"", value[0])) {
      value = value.substr(1, value.size() - 2);
    }
    if (key == "timelimit") RETURN_IF_ERROR(SetTimeLimit(name, value, description));
    if (key == "name" && description.title().empty()) description.set_title(value);
    if (key.starts_with("special_") && !value.empty()) {
      return absl::InvalidArgumentError(absl::StrCat(name, ": ", key, " is not supported"));
    }
  }
  return absl::OkStatus();
}

// The folder is one program if it has scripts or `is_one` says so, and otherwise holds several.
absl::StatusOr<std::vector<Code>> ReadPrograms(PackageFiles& files, const std::string& folder,
                                               bool is_one, Task& task) {
  std::vector<std::string> names = files.Children(folder);
  if (files.Has(folder + "/build") || files.Has(folder + "/run") || (is_one && names.size() > 1)) {
    names = {folder};
  }
  std::vector<Code> programs;
  for (const std::string& name : names) {
    const std::string extension = Path(name).extension();
    if (extension == ".h" || extension == ".hpp" || extension == ".md" || extension == ".txt")
      continue;
    if (extension == ".ctd" || extension == ".viva" || extension == ".bak" ||
        absl::StrContains(name, ".ctd.")) {
      task.left_out.push_back(name + " is not run: its format is not supported");
      continue;
    }
    ASSIGN_OR_RETURN(Code code, ReadKattisCode(files, name));
    if (code.files.contains("build") || code.files.contains("run")) code.languages = {"script"};
    programs.push_back(std::move(code));
  }
  return programs;
}

absl::Status ReadJury(PackageFiles& files, const KattisDialect& dialect, const Kinds& kinds,
                      Task& task) {
  for (const char* folder : {"input_validators", "input_format_validators"}) {
    ASSIGN_OR_RETURN(const std::vector<Code> found, ReadPrograms(files, folder, false, task));
    task.programs.validators.insert(task.programs.validators.end(), found.begin(), found.end());
  }
  const bool singular = files.HasFolder("output_validator");
  const std::string folder = singular ? "output_validator" : "output_validators";
  ASSIGN_OR_RETURN(task.programs.checkers, ReadPrograms(files, folder, singular, task));
  const bool needed = kinds.custom || kinds.interactive || kinds.multi_pass;
  if (needed && task.programs.checkers.empty()) {
    return absl::InvalidArgumentError(
        "problem.yaml asks for an output validator, and output_validators/ or output_validator/ "
        "has none");
  }
  if (dialect.legacy && !needed && !task.programs.checkers.empty()) {
    return absl::InvalidArgumentError(
        folder + "/ has a program, and problem.yaml does not say validation: custom");
  }
  if ((kinds.interactive || kinds.multi_pass) && task.programs.checkers.size() > 1) {
    return absl::InvalidArgumentError(folder + "/ has several programs, and only one can interact");
  }
  if (kinds.interactive) task.programs.interactor = std::exchange(task.programs.checkers, {})[0];
  ASSIGN_OR_RETURN(const std::vector<Code> graders, ReadPrograms(files, "graders", true, task));
  if (!graders.empty()) task.programs.grader = graders[0];
  if (files.HasFolder("answer_validators")) {
    task.left_out.emplace_back("answer_validators/ is not run: it is not in the format");
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<std::string> KattisLanguages(const std::string& code) {
  // Judges of this format run Python with PyPy, and setters' limits count on that.
  if (code == "python3") return {"pypy", "python"};
  return {code == "javascript" ? "node" : code};
}

absl::StatusOr<Settings> ReadKattisSettings(PackageFiles& files, const std::string& name,
                                            const Task& task) {
  ASSIGN_OR_RETURN(const std::string text, files.Has(name) ? files.Read(name) : std::string());
  ASSIGN_OR_RETURN(const std::string filled, InContext(name, WithConstants(text, task.constants)));
  return Settings(name, filled);
}

absl::StatusOr<Code> ReadKattisCode(PackageFiles& files, const std::string& name) {
  ASSIGN_OR_RETURN(Code code, ReadCode(files, name, Path(name).parent_path()));
  if (!code.main.ends_with(".py")) return code;
  ASSIGN_OR_RETURN(const std::string text,
                   files.Read(files.Has(name) ? name : name + "/" + code.main));
  const bool old = text.starts_with("#!") && text.find("python2") < text.find('\n');
  code.languages = KattisLanguages(old ? "python2" : "python3");
  return code;
}

absl::StatusOr<Task> ReadKattis(PackageFiles& files) {
  for (const char* folder : {"include", "static_validator"}) {
    if (!files.HasFolder(folder)) continue;
    return absl::InvalidArgumentError(absl::StrCat(folder, "/ is not supported"));
  }
  Task task = {.programs = {.convention = JuryPrograms::Convention::kKattis}};
  ASSIGN_OR_RETURN(const Settings yaml, ReadKattisSettings(files, "problem.yaml", task));
  yaml.AllowOnly(kKeys);
  KattisDialect dialect;
  const Kinds kinds = ReadKinds(yaml, dialect);
  task.description.set_format("kattis");
  task.substitutes["python"] = KattisLanguages("python3").front();
  task.description.set_title(TitleOf(yaml));
  ReadLimits(yaml.Map("limits"), dialect, task);
  ReadConstants(yaml.Map("constants"), task);
  if (kinds.multi_pass) {
    task.passes =
        static_cast<int>(yaml.Map("limits").Number("validation_passes", 2, 100).value_or(2));
  }
  for (const std::string& code : yaml.Words("languages").value_or(SplitWords(""))) {
    if (code == "all") continue;
    std::ranges::copy(KattisLanguages(code), std::back_inserter(task.languages));
  }
  RETURN_IF_ERROR(yaml.status());

  RETURN_IF_ERROR(ReadDomjudgeFiles(files, task.description));
  RETURN_IF_ERROR(ReadJury(files, dialect, kinds, task));
  RETURN_IF_ERROR(ReadKattisTests(files, dialect, task));
  RETURN_IF_ERROR(ReadKattisSolutions(files, dialect, task));
  return task;
}

}  // namespace assay
