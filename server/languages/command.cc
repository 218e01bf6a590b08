#include "server/languages/command.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "server/languages/line_pattern.h"

namespace assay {
namespace {

std::vector<std::string> EnvironmentOf(const Definition& language,
                                       const std::vector<std::string>& defines) {
  std::vector<std::string> environment =
      Expand(language.data.environment(), ToolPlaceholders(language));
  const auto set_default = [&](const std::string& name, std::string_view value) {
    const auto sets_it = [&](const std::string& entry) { return entry.starts_with(name + "="); };
    if (std::ranges::none_of(environment, sets_it))
      environment.push_back(absl::StrCat(name, "=", value));
  };
  const bool is_pinned = !language.toolchain->pinned_folder.empty();
  if (is_pinned)
    std::ranges::copy(language.data.pinned().environment(), std::back_inserter(environment));
  set_default("PATH", (is_pinned ? absl::StrCat(kPinnedPrefix, "/bin:") : "") + "/usr/bin:/bin");
  set_default("HOME", "/tmp");
  set_default("LANG", "C.UTF-8");
  if (!language.data.defines_in_environment()) return environment;
  for (const std::string& name : defines) set_default(name, "1");
  return environment;
}

}  // namespace

std::vector<std::string> Expand(const CommandTemplate& command, const Placeholders& placeholders) {
  std::vector<std::pair<std::string_view, std::string_view>> singles;
  for (const auto& [name, values] : placeholders) {
    if (values.size() == 1) singles.emplace_back(name, values[0]);
  }
  std::vector<std::string> arguments;
  for (const std::string& argument : command) {
    if (const auto whole = placeholders.find(argument); whole != placeholders.end()) {
      arguments.insert(arguments.end(), whole->second.begin(), whole->second.end());
    } else {
      arguments.push_back(absl::StrReplaceAll(argument, singles));
    }
  }
  return arguments;
}

std::vector<std::string> CompilerArguments(const v1::LanguageDefinition& data,
                                           std::string_view version,
                                           const v1::RunOptions& options) {
  const std::string given = absl::StrJoin(options.compiler_arguments(), "\n");
  std::vector<std::string> arguments;
  for (const v1::LanguageDefinition::DefaultArguments& usual : data.default_arguments()) {
    if (usual.only_if_plain() && !options.plain()) continue;
    if (!usual.only_if_version().empty() && !FindLinePattern(version, usual.only_if_version()))
      continue;
    if (!usual.unless_given().empty() && FindLinePattern(given, usual.unless_given())) continue;
    std::ranges::copy(usual.arguments(), std::back_inserter(arguments));
  }
  std::ranges::copy(options.compiler_arguments(), std::back_inserter(arguments));
  return arguments;
}

std::vector<std::string> StandardArguments(const v1::LanguageDefinition& data,
                                           std::string_view name,
                                           const std::vector<std::string>& others) {
  if (data.standards().empty()) return {};
  const auto found =
      std::ranges::find(data.standards(), name, &v1::LanguageDefinition::Standard::name);
  const std::string& argument =
      (found == data.standards().end() ? data.standards(0) : *found).argument();
  const auto option_of = [](std::string_view word) { return word.substr(0, word.find('=')); };
  if (argument.empty() || std::ranges::count(others, option_of(argument), option_of) > 0) return {};
  return {argument};
}

std::vector<std::string> DefineArguments(const v1::LanguageDefinition& data,
                                         const std::vector<std::string>& defines) {
  std::vector<std::string> arguments;
  for (const std::string& name : defines) {
    if (data.define_arguments().empty()) arguments.push_back("-D" + name);
    const Placeholders names = {{"{name}", {name}},
                                {"{lowercase_name}", {absl::AsciiStrToLower(name)}}};
    std::ranges::copy(Expand(data.define_arguments(), names), std::back_inserter(arguments));
  }
  return arguments;
}

int ProcessesOf(const Definition& language) {
  return language.data.processes() == 0 ? RunLimits().processes : language.data.processes();
}

Placeholders ToolPlaceholders(const Definition& language) {
  return {{"{tool}", {language.toolchain->tool}}, {"{prefix}", {language.toolchain->prefix()}}};
}

RunSpec CommandSpec(const Definition& language, const CommandTemplate& command,
                    const Placeholders& placeholders, const RunLimits& limits,
                    const std::vector<std::string>& defines) {
  const v1::LanguageDefinition& data = language.data;
  RunSpec spec = {.arguments = Expand(command, placeholders),
                  .environment = EnvironmentOf(language, defines),
                  .toolchain_folder = language.toolchain->pinned_folder,
                  .visible = language.toolchain->visible,
                  .system_calls = {data.system_calls().begin(), data.system_calls().end()},
                  .limits = limits};
  spec.limits.processes = ProcessesOf(language);
  return spec;
}

}  // namespace assay
