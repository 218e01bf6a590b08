#include "server/languages/entry_point.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <tuple>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "server/languages/class_file.h"
#include "server/languages/java_source.h"
#include "server/os/tree.h"
#include "server/text/escape.h"

namespace assay {
namespace {

std::string MainClassInClassFiles(const Sources& sources, const Path& classes) {
  std::string main_class;
  std::optional<std::tuple<bool, bool, bool>> best;
  for (Path name : ListTree(classes).value_or(std::vector<Path>())) {
    if (name.extension() != ".class") continue;
    const std::optional<ClassFile> file =
        ReadClassFile(ReadFile(classes / name, 64 * kMiB).value_or(""));
    if (!file || !file->has_main) continue;
    const Path entry = "/" + sources.main;
    const bool is_from_entry = file->source == entry.filename();
    // Files of one name differ in their packages, which are usually their folders.
    const bool has_its_folder =
        entry.native().ends_with(("/" / name.parent_path() / file->source).native());
    const std::tuple rank(is_from_entry, has_its_folder,
                          name.stem() == "MainKt" || name.stem() == "Main");
    if (best && rank <= *best) continue;
    best = rank;
    main_class = absl::StrReplaceAll(name.replace_extension().native(), {{"/", "."}});
  }
  return main_class;
}

}  // namespace

std::string MainFileOf(const std::vector<std::string>& sources, const Definition& language) {
  const auto rank = [&](const Path& file) {
    const bool is_package_main = file.stem() == "__main__";
    const bool is_main = is_package_main || absl::EqualsIgnoreCase(file.stem().native(), "main");
    return std::tuple(is_main, is_main ? -std::distance(file.begin(), file.end()) : 0,
                      is_package_main, file.stem() == "index",
                      file.extension() == language.data.extensions(0));
  };
  const auto best = std::ranges::max_element(sources, {}, rank);
  if (best == sources.end() || std::ranges::count(sources, rank(*best), rank) > 1) return "";
  return *best;
}

bool NeedsMainFile(const Definition& language) {
  const std::string commands =
      absl::StrJoin(language.data.compile(), " ") + absl::StrJoin(language.data.run(), " ");
  return absl::StrContains(commands, "{main}") || absl::StrContains(commands, "{main_stem}");
}

bool RunsFromSource(const Definition& language) {
  return absl::StrContains(absl::StrJoin(language.data.run(), " "), "{main");
}

bool IsInterpreted(const Definition& language) {
  return std::ranges::count(language.data.run(), "{main}") > 0;
}

std::string MainClassInJava(const Sources& sources, const Definition& language) {
  std::string main_class;
  std::tuple<JavaMain, bool, bool> best;
  for (const auto& [name, text] : sources.files) {
    if (!language.IsSource(name)) continue;
    const JavaNames names = FindJavaNames(text);
    const std::tuple rank(names.main, name == sources.main, names.main_class == "Main");
    if (names.main != JavaMain::kNone && rank > best) {
      best = rank;
      main_class = names.main_class;
    } else if (main_class.empty() && absl::StrContains(text, "\\u00")) {
      main_class = "Main";  // Unicode escapes can hide a main from the scanner.
    }
  }
  return main_class;
}

absl::StatusOr<std::string> MainClassOf(const Sources& sources, const Definition& language,
                                        const Path& classes) {
  if (!sources.main_class.empty()) {
    const std::string file = absl::StrReplaceAll(sources.main_class, {{".", "/"}}) + ".class";
    if (IsFile(classes / file)) return sources.main_class;
    return absl::NotFoundError("there is no class " + Quote(sources.main_class) + " to start from");
  }
  if (language.data.entry() == v1::LanguageDefinition::ENTRY_JAVA_CLASS) {
    if (std::string found = MainClassInJava(sources, language); !found.empty()) return found;
    return absl::NotFoundError("no class has the method public static void main(String[])");
  }
  if (std::string found = MainClassInClassFiles(sources, classes); !found.empty()) return found;
  return absl::NotFoundError("there is no main function");
}

}  // namespace assay
