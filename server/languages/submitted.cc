#include "server/languages/submitted.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"
#include "server/languages/entry_point.h"
#include "server/languages/java_source.h"
#include "server/languages/repair.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr size_t kMaxPathBytes = 256;
constexpr size_t kMaxPathParts = 16;
// What file systems take.
constexpr size_t kMaxPartBytes = 255;

absl::Status CheckPath(const std::string& path, const v1::Program& program) {
  const auto refuse = [&](std::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat("the path ", Quote(path), " ", cause));
  };
  const std::vector<std::string_view> parts = absl::StrSplit(path, '/');
  if (path.size() > kMaxPathBytes || parts.size() > kMaxPathParts) {
    return refuse(
        absl::StrCat("has more than ", kMaxPathBytes, " bytes or ", kMaxPathParts, " parts"));
  }
  static const LazyRE2 kOddCharacter = {R"([\p{Cc}\\])"};
  if (RE2::PartialMatch(path, *kOddCharacter))
    return refuse("has a control character or a backslash");
  for (const std::string_view part : parts) {
    if (part.size() > kMaxPartBytes) return refuse("has too long a part");
    if (part.empty() || part == "." || part == "..") {
      return refuse("is not a plain path within the program's folder, such as lib/graph.h");
    }
  }
  for (Path folder = Path(path).parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (program.files().contains(folder.native())) return refuse("leads through another file");
  }
  return absl::OkStatus();
}

// The language of most files. Scripts and notes often lie beside a program, so they count last.
absl::StatusOr<std::string> LanguageOfFiles(const v1::Program& program,
                                            const LanguageDefinitions& languages) {
  std::map<std::string, int> counts;
  for (const auto& [path, text] : program.files()) {
    if (const auto id = languages.Choose("", path); id.ok()) ++counts[*id];
  }
  for (const char* aside : {".txt", ".sh", ".d"}) {
    if (counts.size() > 1)
      counts.erase(languages.Choose("", absl::StrCat("a", aside)).value_or(""));
  }
  const auto count_of = [](const auto& entry) { return entry.second; };
  const auto most = std::ranges::max_element(counts, {}, count_of);
  if (most != counts.end() && std::ranges::count(counts, most->second, count_of) == 1)
    return most->first;
  return absl::InvalidArgumentError(
      "cannot tell the language of the files; name it, or the entry point");
}

std::vector<std::string> SourcePathsOf(const v1::Program& program, const Definition& language) {
  std::vector<std::string> paths;
  for (const auto& [path, text] : program.files()) {
    if (language.IsSource(path)) paths.push_back(path);
  }
  std::ranges::sort(paths);
  return paths;
}

// The entry point, if that names a class and not a file.
std::string NamedClassOf(const v1::Program& program, const Definition& language) {
  static const LazyRE2 kClassName = {R"([\pL\pN_$]+(\.[\pL\pN_$]+)*)"};
  const std::string& entry = program.entry_point();
  const bool is_class = language.data.entry() != v1::LanguageDefinition::ENTRY_UNSPECIFIED &&
                        !language.IsSource(entry) && RE2::FullMatch(entry, *kClassName);
  return is_class ? entry : "";
}

absl::Status CheckEntryPoint(const v1::Program& program, const std::string& id,
                             const Definition& language) {
  const std::vector<std::string> paths = SourcePathsOf(program, language);
  if (paths.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("there is no source file for ", id, ", which ends in ",
                     absl::StrJoin(language.data.extensions(), " or ")));
  }
  const std::string& entry = program.entry_point();
  const bool is_clear =
      entry.empty()
          ? !NeedsMainFile(language) || !MainFileOf(paths, language).empty()
          : std::ranges::count(paths, entry) > 0 || !NamedClassOf(program, language).empty();
  if (is_clear) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(entry.empty() ? "the program needs an entry point"
                                 : "the entry point " + Quote(entry) + " is not a source file",
                   "; name one of ", Printable(absl::StrJoin(paths, ", "), 300)));
}

}  // namespace

absl::Status CheckFiles(const v1::Program& program, int64_t max_bytes) {
  if (program.file_name().size() > kMaxPathBytes || program.entry_point().size() > kMaxPathBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat(program.file_name().size() > kMaxPathBytes ? "file_name" : "entry_point",
                     " is longer than the limit of ", kMaxPathBytes, " bytes"));
  }
  if (!program.source().empty() && !program.files().empty()) {
    return absl::InvalidArgumentError("a program has either source or files");
  }
  if (program.files().size() > kMaxProgramFiles) {
    return absl::InvalidArgumentError(absl::StrCat("the program has ", program.files().size(),
                                                   " files; the limit is ", kMaxProgramFiles));
  }
  int64_t bytes = std::ssize(program.source());
  for (const auto& [path, text] : program.files()) {
    RETURN_IF_ERROR(CheckPath(path, program));
    bytes += std::ssize(text);
  }
  if (bytes == 0) return absl::InvalidArgumentError("the source is empty");
  if (bytes <= max_bytes) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the source has ", bytes, " bytes; the limit is ", max_bytes));
}

absl::StatusOr<std::string> CheckProgram(const v1::Program& program,
                                         const LanguageDefinitions& languages, int64_t max_bytes) {
  RETURN_IF_ERROR(CheckFiles(program, max_bytes));
  if (program.files().empty()) return languages.Choose(program.language(), program.file_name());
  const bool is_told =
      !program.language().empty() || program.files().contains(program.entry_point());
  ASSIGN_OR_RETURN(std::string id, is_told
                                       ? languages.Choose(program.language(), program.entry_point())
                                       : LanguageOfFiles(program, languages));
  RETURN_IF_ERROR(CheckEntryPoint(program, id, languages.by_id().at(id)));
  return id;
}

bool IsSourceOrHeader(const std::string& path, const Definition& language) {
  return language.IsSource(path) || path.ends_with(".h") || path.ends_with(".hpp");
}

SubmittedSources SourcesOf(const v1::Program& program, const Definition& language,
                           const v1::RunOptions& options) {
  SubmittedSources submitted = {
      .sources = {.main_class = NamedClassOf(program, language), .options = options}};
  Files& files = submitted.sources.files;
  if (program.files().size() <= 1) {  // A lone file's own name may be no valid name of a module.
    const std::string& source =
        program.files().empty() ? program.source() : program.files().begin()->second;
    static const LazyRE2 kPlainStem = {R"(\w{1,100})"};
    std::string stem = Path(program.file_name()).stem();
    if (!options.plain() || !RE2::FullMatch(stem, *kPlainStem)) stem = "main";
    files[stem + language.data.extensions(0)] = CleanSource(source);
    submitted.notes = EncodingNote(source);
    return submitted;
  }
  if (submitted.sources.main_class.empty()) submitted.sources.main = program.entry_point();
  files.insert(program.files().begin(), program.files().end());
  for (auto& [path, text] : files) {
    // Other files may be data, whose bytes must stay as they are.
    if (!IsSourceOrHeader(path, language)) continue;
    if (const std::string note = EncodingNote(text); !note.empty()) {
      absl::StrAppend(&submitted.notes, Printable(path), ": ", note);
    }
    text = CleanSource(text);
  }
  if (language.data.entry() == v1::LanguageDefinition::ENTRY_JAVA_CLASS &&
      !submitted.sources.main.empty()) {
    // The named file goes first, whatever kind of `main` the others have.
    submitted.sources.main_class = FindJavaNames(files.at(submitted.sources.main)).main_class;
  }
  return submitted;
}

}  // namespace assay
