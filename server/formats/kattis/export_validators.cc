// The input and output validators of an exported package.

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "server/formats/kattis/export_parts.h"

namespace assay {
namespace {

std::string ShellWord(std::string_view word) {
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
}

// How a program is built in its folder, and started there.
struct BuildRecipe {
  std::string build;
  std::vector<std::string> command;
};

std::string CompilerCommand(const Task& task, const Code& code, bool is_c) {
  std::string rest = " -O2 -I. -o program";
  for (const std::string& name : task.description.defines())
    absl::StrAppend(&rest, " ", ShellWord("-D" + name));
  for (const auto& [name, file] : code.files) {
    if (Path(name).extension() == Path(code.main).extension())
      absl::StrAppend(&rest, " ", ShellWord("./" + name));
  }
  if (is_c) return absl::StrCat("cc", rest, " -lm");
  std::vector<std::string> attempts;
  attempts.reserve(code.standards.size());
  for (const std::string& standard : code.standards) {
    attempts.push_back(absl::StrCat(
        "c++ ", ShellWord(standard.empty() ? "-std=gnu++20" : "-std=gnu" + standard.substr(1)),
        rest));
  }
  return absl::StrJoin(attempts, " || ");
}

// Empty for a language that judges cannot be expected to have.
std::optional<BuildRecipe> RecipeFor(const Task& task, const Code& code) {
  if (std::ranges::count(code.languages, "script") > 0) {
    return BuildRecipe{.build = code.files.contains("build") ? "./build" : "true",
                       .command = {"./run"}};
  }
  const Path main = code.main;
  const std::string extension = main.extension().native() + ".";
  if (main.has_extension() && absl::StrContains(".c.cc.cpp.cxx.c++.C.", extension)) {
    return BuildRecipe{.build = CompilerCommand(task, code, extension == ".c."),
                       .command = {"./program"}};
  }
  if (extension == ".py." && std::ranges::count(code.languages, "python2") == 0)
    return BuildRecipe{.build = "true", .command = {"python3", "./" + code.main}};
  if (extension != ".java.") return std::nullopt;
  return BuildRecipe{.build = "javac -encoding UTF-8 ./*.java",
                     .command = {"java", "-Xss256m", "-cp", ".",
                                 code.main_class.empty() ? main.stem().native() : code.main_class}};
}

// Each of `parts` is a role of adapter.py's, and its program. Returns false, and writes nothing, if
// one has no recipe.
absl::StatusOr<bool> WriteAdapted(const KattisExport& job, const std::string& folder,
                                  const std::map<std::string, const Code*>& parts) {
  const JuryPrograms& programs = job.task.programs;
  const auto flag = [](bool value) { return value ? "true" : "false"; };
  std::string build = "#!/bin/sh\nset -e\n";
  std::string settings =
      absl::StrCat("{\n  \"is_cms\": ", flag(programs.convention == JuryPrograms::Convention::kCms),
                   ",\n  \"points_are_percent\": ", flag(programs.points_are_percent),
                   ",\n  \"trims_lines\": ", flag(programs.trims_for_checkers),
                   ",\n  \"accepts_partial\": ", flag(job.task.description.has_scoring()));
  for (const auto& [role, code] : parts) {
    const std::optional<BuildRecipe> recipe = RecipeFor(job.task, *code);
    if (!recipe) return false;
    if (recipe->command.front() == "java")
      job.package.ReportLeftOut("a JDK, which " + code->name + " needs");
    absl::StrAppend(&build, "(cd ", role, "; ", recipe->build, ")\n");
    absl::StrAppend(&settings, ",\n  \"", role, "\": {\"command\": ", YamlList(recipe->command),
                    ", \"reports_xml\": ", flag(code->report == Code::Report::kXml),
                    ", \"reports_text\": ", flag(code->report == Code::Report::kPlain),
                    ", \"takes_group\": ", flag(code->takes_group), "}");
  }
  for (const auto& [role, code] : parts) {
    for (const auto* files : {&code->resources, &code->files}) {
      ASSIGN_OR_RETURN(const auto texts, ReadCodeFiles(job.task, *files, job.stop));
      RETURN_IF_ERROR(job.WriteFiles(absl::StrCat(folder, "/", role), texts));
    }
  }
  RETURN_IF_ERROR(job.package.Write(folder + "/adapter.py", Content::File(job.options.adapter)));
  RETURN_IF_ERROR(job.WriteFiles(
      folder, {{"adapter.json", settings + "\n}\n"},
               {"build", build},
               {"run", "#!/bin/sh\nexec python3 \"$(dirname \"$0\")/adapter.py\" \"$@\"\n"}}));
  return true;
}

absl::Status WriteAsItIs(const KattisExport& job, const std::string& folder, const Code& code) {
  ASSIGN_OR_RETURN(const auto texts, ReadCodeFiles(job.task, code.files, job.stop));
  return job.WriteFiles(folder, texts);
}

absl::Status ExportInputValidators(const KattisExport& job) {
  const JuryPrograms& programs = job.task.programs;
  RETURN_IF_ERROR(job.WriteFiles("input_validators/plugin", job.sources.input_validator));
  if (programs.validators.empty() && job.sources.input_validator.empty()) {
    job.package.ReportLeftOut(job.task.has_validator
                                  ? "the validator: the plugin does not give its source"
                                  : "an input validator: the problem has none");
  }
  for (size_t i = 0; i < programs.validators.size(); ++i) {
    const Code& code = programs.validators[i];
    const std::string folder = "input_validators/" + ExportedValidatorName(job.task, i);
    if (programs.convention == JuryPrograms::Convention::kKattis) {
      RETURN_IF_ERROR(WriteAsItIs(job, folder, code));
      continue;
    }
    ASSIGN_OR_RETURN(const bool is_written, WriteAdapted(job, folder, {{"validator", &code}}));
    if (!is_written)
      job.package.ReportLeftOut(code.name + ": it is not in C, C++, Python 3 or Java");
  }
  return absl::OkStatus();
}

// Returns why there is none, or "".
absl::StatusOr<std::string> WriteOutputValidator(const KattisExport& job) {
  const std::string folder = "output_validator";
  const JuryPrograms& programs = job.task.programs;
  if (!programs.interactor && programs.checkers.empty()) {
    RETURN_IF_ERROR(job.WriteFiles(folder, job.sources.output_validator));
    return job.sources.output_validator.empty()
               ? "the plugin does not give its source; build it again with this release"
               : "";
  }
  if (programs.checkers.size() > 1) return "the format has only one, and the problem has several";
  if (programs.second_run != JuryPrograms::SecondRun::kNone)
    return "the format runs programs twice by other rules";
  if (programs.convention == JuryPrograms::Convention::kKattis) {
    const Code& code = programs.interactor ? *programs.interactor : programs.checkers.front();
    if (job.adapts_scores) {
      ASSIGN_OR_RETURN(const bool is_written, WriteAdapted(job, folder, {{"kattis", &code}}));
      if (is_written) return "";
      job.package.ReportMissing("the scores of " + code.name +
                                " in this format: it is not in C, C++, Python 3 or Java");
    }
    RETURN_IF_ERROR(WriteAsItIs(job, folder, code));
    return "";
  }
  if (programs.interactor && programs.convention == JuryPrograms::Convention::kCms)
    return "the format has nothing like CMS's managers";
  std::map<std::string, const Code*> parts;
  if (programs.interactor) parts["interactor"] = &*programs.interactor;
  if (!programs.checkers.empty()) parts["checker"] = &programs.checkers.front();
  ASSIGN_OR_RETURN(const bool is_written, WriteAdapted(job, folder, parts));
  return is_written ? "" : "it is not in C, C++, Python 3 or Java";
}

}  // namespace

absl::StatusOr<bool> NeedsScoresAdapted(const Task& task, const StopToken& stop) {
  const JuryPrograms& programs = task.programs;
  const bool has_new_rules =
      task.description.format() == "kattis" && !task.usual_settings.has_legacy_scores;
  if (programs.convention != JuryPrograms::Convention::kKattis || has_new_rules ||
      (!programs.interactor && programs.checkers.empty()))
    return false;
  ASSIGN_OR_RETURN(
      const auto texts,
      ReadCodeFiles(task,
                    (programs.interactor ? *programs.interactor : programs.checkers.front()).files,
                    stop));
  // Kattis's validate.h offers scores to every validator, and most never give one.
  return std::ranges::any_of(texts, [](const auto& file) {
    return Path(file.first).filename() != "validate.h" &&
           absl::StrContainsIgnoreCase(file.second, "score");
  });
}

std::string ExportedValidatorName(const Task& task, size_t validator) {
  // Without a dot, it is the same with and without an extension.
  const std::string name = absl::StrReplaceAll(
      KattisName(Path(task.programs.validators[validator].name).stem().native()), {{".", "_"}});
  return task.programs.validators.size() == 1 ? name : absl::StrCat(validator + 1, "-", name);
}

absl::Status ExportValidators(const KattisExport& job) {
  RETURN_IF_ERROR(ExportInputValidators(job));
  if (!job.task.description.has_checker() && !job.task.description.interactive())
    return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string cause, WriteOutputValidator(job));
  if (cause.empty()) return absl::OkStatus();
  job.package.ReportMissing("the output validator: " + cause);
  // Judges refuse a folder without a program. Without the folder they would compare tokens.
  return job.WriteText("output_validator/README.md",
                       absl::StrCat("This problem needs an output validator here: ", cause, ".\n"));
}

}  // namespace assay
