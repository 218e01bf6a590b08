// generators/generators.yaml, as BAPCtools defines it.

#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "server/formats/code.h"
#include "server/formats/kattis/kattis.h"
#include "server/formats/kattis/programs.h"
#include "server/text/command_line.h"

namespace assay {
namespace {

constexpr const char* kGeneratorsFile = "generators/generators.yaml";

const YamlValue& EntryOf(const YamlValue& map, std::string_view key) {
  static const auto* const kNothing = new YamlValue();
  const auto found = map.entries.find(std::string(key));
  return found == map.entries.end() ? *kNothing : *found->second.value;
}

// The first and the last of `count: 3`, `count: [5, 7]` or `count: 5..=7`.
std::vector<std::string> OuterCounts(const YamlValue& count) {
  if (!count.items.empty()) return {count.items.front()->text, count.items.back()->text};
  if (absl::StrContains(count.text, "..=")) return absl::StrSplit(count.text, "..=");
  return {"1", count.text.empty() ? "1" : count.text};
}

// `node` is a test or a folder of tests.
void CollectCommands(const YamlValue& node, std::vector<std::string>& commands) {
  static const LazyRE2 kSeed = {R"(\{seed(:\d+)?\})"};
  std::string command = node.text + EntryOf(node, "generate").text;
  if (RE2::Replace(&command, *kSeed, kSeedMark)) {
    for (const std::string& count : OuterCounts(EntryOf(node, "count")))
      commands.push_back(
          absl::StrReplaceAll(command, {{"{name}", "testcase"}, {"{count}", count}}));
  }
  const YamlValue& data = EntryOf(node, "data");
  std::vector<const YamlValue*> maps = {&data};
  for (const YamlValue::Ptr& item : data.items) maps.push_back(item.get());
  for (const YamlValue* map : maps) {
    for (const std::string& name : map->keys) CollectCommands(EntryOf(*map, name), commands);
  }
}

// `parts` lists its files, if it is more than the file or folder of its name.
absl::StatusOr<Code> ReadGenerator(PackageFiles& files, const std::string& name,
                                   const YamlValue& parts, Task& task) {
  const std::string first =
      "generators/" + (parts.items.empty() ? name : parts.items.front()->text);
  if (!files.Has(first) && !files.HasFolder(first))
    return absl::InvalidArgumentError(first + " is missing");
  ASSIGN_OR_RETURN(std::optional<Code> code, ReadKattisCode(files, first, task));
  if (!code) return absl::InvalidArgumentError(first + " is no program");
  if (files.Has(first + "/build") || files.Has(first + "/run")) code->languages = {"script"};
  for (const YamlValue::Ptr& part : parts.items) {
    ASSIGN_OR_RETURN(code->files[Path(part->text).filename()],
                     files.Use("generators/" + part->text, PackageFiles::Form::kRaw));
  }
  code->name = "generators/" + name;
  code->is_optional = true;
  return *std::move(code);
}

absl::Status AddSeededCall(PackageFiles& files, const std::string& command, const YamlValue& listed,
                           Task& task) {
  ASSIGN_OR_RETURN(const std::vector<std::string> words, SplitCommand(command));
  if (words.empty()) return absl::OkStatus();
  std::vector<Code>& generators = task.programs.generators;
  const size_t position =
      std::ranges::find(generators, "generators/" + words[0], &Code::name) - generators.begin();
  if (position == generators.size()) {
    ASSIGN_OR_RETURN(Code code, ReadGenerator(files, words[0], EntryOf(listed, words[0]), task));
    generators.push_back(std::move(code));
  }
  task.programs.seeded_calls.push_back({.generator = position,
                                        .arguments = {words.begin() + 1, words.end()},
                                        .file = "testcase.in",
                                        .may_print = true});
  return absl::OkStatus();
}

absl::Status ReadGeneratorsFile(PackageFiles& files, Task& task) {
  ASSIGN_OR_RETURN(const std::string raw, files.ReadSettings(kGeneratorsFile));
  ASSIGN_OR_RETURN(const std::string text, WithConstants(raw, task.constants));
  ASSIGN_OR_RETURN(const YamlDocument document, ParseYaml(text));
  std::vector<std::string> commands;
  // The other folders hold inputs that are invalid on purpose.
  for (const char* folder : {"sample", "secret"})
    CollectCommands(EntryOf(EntryOf(*document.root, "data"), folder), commands);
  absl::Status first_fault;
  for (std::set<std::string> seen; const std::string& command : commands) {
    if (!seen.insert(command).second) continue;
    first_fault.Update(AddSeededCall(files, command, EntryOf(*document.root, "generators"), task));
  }
  return first_fault;
}

}  // namespace

void ReadSeededGenerators(PackageFiles& files, Task& task) {
  if (!files.Has(kGeneratorsFile) || !AreTestsJudgedAlike(task)) return;
  const absl::Status read = ReadGeneratorsFile(files, task);
  if (!read.ok())
    task.left_out.push_back(
        absl::StrCat(kGeneratorsFile, " is not used in full: ", read.message()));
}

}  // namespace assay
