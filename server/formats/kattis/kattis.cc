// problem.yaml, and DOMjudge's additions to it.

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
#include "absl/strings/strip.h"
#include "server/formats/kattis/names.h"
#include "server/formats/kattis/programs.h"
#include "server/languages/language.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr std::string_view kJudgingKeys =
    "problem_format_version type limits validation validator_flags grading scoring languages "
    "allow_file_writing constants";
constexpr std::string_view kDescribingKeys =
    "name uuid version author credits source source_url license rights_owner embargo_until "
    "keywords";
constexpr std::string_view kLimitKeys =
    "time_limit time_resolution time_multipliers time_multiplier time_safety_margin memory output "
    "code compilation_time compilation_memory validation_time validation_memory validation_output "
    "validation_passes";
constexpr std::string_view kGradingKeys =
    "objective show_test_data_groups on_reject accept_score reject_score range";

// The maps that only describe a problem are not checked further, so a key could get lost in one.
void RefuseMisplacedKeys(const Settings& yaml) {
  for (const char* parent : {"name", "credits", "source"}) {
    if (!yaml.HasMap(parent)) continue;
    for (const std::string& key : SplitWords(kJudgingKeys)) {
      if (!yaml.Map(parent).Has(key)) continue;
      yaml.Map(parent).Fail(key, absl::StrCat("it is below ", parent, "; check the indentation"));
    }
  }
}

KattisDialect ReadDialect(const Settings& yaml) {
  KattisDialect dialect = {.grading = yaml.Map(yaml.Has("grading") ? "grading" : "scoring")};
  const std::string version = yaml.Text("problem_format_version").value_or("legacy");
  dialect.legacy = version == "legacy" || version == "legacy-icpc";
  const std::string_view stable = absl::StripSuffix(version, "-draft");
  dialect.draft = stable != version;
  if (!dialect.legacy && stable != "2025-09" && stable != "2023-07") {
    yaml.Fail("problem_format_version", Quote(version) + " is not supported");
  }
  bool pass_fail = false;
  const std::map<std::string, bool*> meanings = {
      {"pass-fail", &pass_fail},           {"default", nullptr},
      {"scoring", &dialect.scoring},       {"score", &dialect.validator_scores},
      {"custom", &dialect.custom},         {"interactive", &dialect.interactive},
      {"multi-pass", &dialect.multi_pass}, {"submit-answer", &dialect.submit_answer}};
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
  if (pass_fail && dialect.scoring) yaml.Fail("type", "it cannot be both pass-fail and scoring");
  if (dialect.submit_answer && (dialect.interactive || dialect.multi_pass)) {
    yaml.Fail("type", "submit-answer goes with neither interactive nor multi-pass");
  }
  if (yaml.Has("grading") && yaml.Has("scoring")) yaml.Fail("scoring", "grading is its other name");
  dialect.grading.AllowOnly(kGradingKeys);
  dialect.minimises = dialect.grading.Choice("objective", "min max") == "min";
  dialect.validator_flags = yaml.Words("validator_flags").value_or(SplitWords(""));
  return dialect;
}

TimeRules ReadTimeRules(const Settings& limits, const KattisDialect& dialect) {
  const Settings multipliers = limits.Map("time_multipliers");
  multipliers.AllowOnly("ac_to_time_limit time_limit_to_tle");
  const auto factor = [&](const char* key, const char* legacy_key, double usual) {
    return multipliers.Number(key, 1, 1000)
        .value_or(limits.Number(legacy_key, 1, 1000).value_or(usual));
  };
  return {
      .fast_factor = factor("ac_to_time_limit", "time_multiplier", dialect.legacy ? 5 : 2),
      .step = absl::Seconds(limits.Number("time_resolution", 0.001, 600).value_or(1)),
      .slow_factor = factor("time_limit_to_tle", "time_safety_margin", dialect.legacy ? 2 : 1.5),
      .are_binding = !dialect.legacy};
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
  task.output_limit_is_exact = yaml.Has("output");
  task.time_rules = ReadTimeRules(yaml, dialect);
  if (dialect.multi_pass) {
    task.passes = static_cast<int>(yaml.Number("validation_passes", 2, 100).value_or(2));
  }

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
      task.constants["{{" + name + ".value}}"] = plain = constants.Literal(name).value_or("");
      continue;
    }
    const Settings variants = constants.Map(name);
    if (!variants.Has("value")) constants.Fail(name, "it needs the key value");
    plain = variants.Literal("value").value_or("");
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

absl::Status SetTimeLimit(std::string_view file, std::string_view text, Task& task) {
  double seconds = 0;
  if (!absl::SimpleAtod(text, &seconds) || !(seconds > 0 && seconds <= 600)) {
    return absl::InvalidArgumentError(
        absl::StrCat(file, ": the time limit is ", Quote(text), ", expected up to 600 seconds"));
  }
  // A limit in problem.yaml takes precedence.
  if (task.description.limits().has_cpu_time()) return absl::OkStatus();
  *task.description.mutable_limits()->mutable_cpu_time() = ToProto(absl::Seconds(seconds));
  task.time_rules.are_binding = false;  // DOMjudge has no margins.
  return absl::OkStatus();
}

absl::Status ReadDomjudgeFiles(PackageFiles& files, Task& task) {
  if (const std::string name = ".timelimit"; files.Has(name)) {
    ASSIGN_OR_RETURN(const std::string text, files.ReadSettings(name));
    RETURN_IF_ERROR(SetTimeLimit(name, text, task));
  }
  const std::string name = "domjudge-problem.ini";
  if (!files.Has(name)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string text, files.ReadSettings(name));
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(line, absl::MaxSplits('=', 1));
    const std::string_view key = absl::StripAsciiWhitespace(parts.first);
    std::string_view value = absl::StripAsciiWhitespace(parts.second);
    if (value.size() >= 2 && absl::StrContains("'\"", value[0])) {
      value = value.substr(1, value.size() - 2);
    }
    if (key == "timelimit") RETURN_IF_ERROR(SetTimeLimit(name, value, task));
    if (key == "name" && task.description.title().empty()) task.description.set_title(value);
    if (key.starts_with("special_") && !value.empty()) {
      return absl::InvalidArgumentError(absl::StrCat(name, ": ", key, " is not supported"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Settings> ReadKattisSettings(PackageFiles& files, const std::string& name,
                                            Task& task) {
  ASSIGN_OR_RETURN(const std::string text,
                   files.Has(name) ? files.ReadSettings(name) : std::string());
  ASSIGN_OR_RETURN(const std::string filled, InContext(name, WithConstants(text, task.constants)));
  return Settings(name, filled, task.left_out);
}

absl::StatusOr<Task> ReadKattis(PackageFiles& files) {
  Task task = {.programs = {.convention = JuryPrograms::Convention::kKattis}};
  RETURN_IF_ERROR(ApplyNameRules(files, task));
  ASSIGN_OR_RETURN(const Settings yaml, ReadKattisSettings(files, "problem.yaml", task));
  yaml.AllowOnly(absl::StrCat(kJudgingKeys, " ", kDescribingKeys));
  RefuseMisplacedKeys(yaml);
  const KattisDialect dialect = ReadDialect(yaml);
  task.description.set_format("kattis");
  task.substitutes["python"] = KattisLanguages("python3").front();
  task.description.set_title(TitleOf(yaml));
  ReadLimits(yaml.Map("limits"), dialect, task);
  ReadConstants(yaml.Map("constants"), task);
  for (const std::string& code : yaml.Words("languages").value_or(SplitWords(""))) {
    if (code == "all") continue;
    for (const std::string& id : KattisLanguages(code)) task.description.add_languages(id);
  }
  RETURN_IF_ERROR(yaml.status());

  RETURN_IF_ERROR(ReadDomjudgeFiles(files, task));
  task.description.set_output_only(dialect.submit_answer);
  // Only the package's own programs are then timed.
  if (dialect.submit_answer) RETURN_IF_ERROR(SetTimeLimit("", "60", task));
  RETURN_IF_ERROR(ReadKattisJury(files, dialect, task));
  RETURN_IF_ERROR(ReadKattisTests(files, dialect, task));
  RETURN_IF_ERROR(ReadKattisSolutions(files, dialect, task));
  RETURN_IF_ERROR(ReadIncludedFiles(files, task));
  RETURN_IF_ERROR(dialect.grading.status());
  task.lower_scores_are_better = dialect.minimises;
  ReadSeededGenerators(files, task);
  return task;
}

}  // namespace assay
