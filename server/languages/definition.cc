#include "server/languages/definition.h"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "re2/re2.h"
#include "server/languages/line_pattern.h"
#include "server/text/escape.h"
#include "server/wire/allowance.h"

namespace assay {
namespace {

struct FirstError final : google::protobuf::io::ErrorCollector {
  void RecordError(int line, int column, std::string_view message) override {
    if (text.empty())
      text = absl::StrCat("line ", line + 1, ", column ", column + 1, ": ", message);
  }
  std::string text;
};

struct DefinitionFile {
  Path path;
  v1::LanguageDefinition data;
};

absl::StatusOr<v1::LanguageDefinition> ParseDefinition(const std::string& text) {
  v1::LanguageDefinition data;
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  if (!parser.ParseFromString(text, &data)) return absl::InvalidArgumentError(error.text);
  return data;
}

absl::Status CheckPinned(const v1::LanguageDefinition::PinnedToolchain& pinned) {
  static const LazyRE2 kPackage = {R"(\w[\w.-]*=[\w.+]+(=[\w.+]+)?)"};
  if (pinned.packages().empty() || pinned.tool().empty()) {
    return absl::InvalidArgumentError("pinned needs packages and a tool");
  }
  for (const std::string& package : pinned.packages()) {
    if (RE2::FullMatch(package, *kPackage)) continue;
    return absl::InvalidArgumentError(Quote(package) + " is not NAME=VERSION=BUILD");
  }
  return absl::OkStatus();
}

absl::Status CheckDefinition(const v1::LanguageDefinition& data) {
  if (data.extensions().empty() || (data.tool().empty() && !data.has_pinned()) ||
      data.version().empty() || data.run().empty() ||
      (data.self_test().empty() && !data.jury_only())) {
    return absl::InvalidArgumentError("it needs extensions, tool, version, run and self_test");
  }
  for (const std::string& extension : data.extensions()) {
    if (!(extension.starts_with('.') || data.jury_only()) ||
        extension.find('/') != std::string::npos) {
      return absl::InvalidArgumentError("an extension is a dot and a few letters, such as .cc");
    }
  }
  if (data.processes() < 0 || data.processes() > kMaxProcesses) {
    return absl::InvalidArgumentError(absl::StrCat("processes must be from 1 to ", kMaxProcesses));
  }
  if (!IsInRange(data.default_allowance())) {
    return absl::InvalidArgumentError(absl::StrCat("default_allowance ", kAllowanceRule));
  }
  for (const std::string& pattern : data.uncaught_exception()) {
    RETURN_IF_ERROR(CheckLinePattern(pattern));
  }
  for (const v1::LanguageDefinition::ErrorPattern& known : data.error_patterns()) {
    RETURN_IF_ERROR(CheckLinePattern(known.pattern(), known.reason()));
  }
  for (const v1::LanguageDefinition::DefaultArguments& usual : data.default_arguments()) {
    RETURN_IF_ERROR(CheckLinePattern(usual.only_if_version()));
    RETURN_IF_ERROR(CheckLinePattern(usual.unless_given()));
  }
  return data.has_pinned() ? CheckPinned(data.pinned()) : absl::OkStatus();
}

// `base` with each field that the variant sets replaced whole.
v1::LanguageDefinition WithVariant(v1::LanguageDefinition base,
                                   const v1::LanguageDefinition& variant) {
  const google::protobuf::Reflection& reflection = *v1::LanguageDefinition::GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(variant, &fields);
  for (const auto* field : fields) reflection.ClearField(&base, field);
  // The base's packages would go before the variant's own tool.
  if (!variant.tool().empty()) {
    base.clear_pinned();
    base.clear_debian_packages();
  }
  base.MergeFrom(variant);
  return base;
}

absl::StatusOr<Definition> Resolve(const DefinitionFile& file,
                                   const std::map<std::string, DefinitionFile>& files,
                                   const Path& toolchains) {
  Definition definition = {.data = file.data};
  const std::string& base_id = file.data.variant_of();
  if (!base_id.empty()) {
    const auto base = files.find(base_id);
    if (base == files.end() || !base->second.data.variant_of().empty()) {
      return absl::InvalidArgumentError(
          "variant_of must name a language that is no variant itself");
    }
    definition.data = WithVariant(base->second.data, file.data);
  }
  RETURN_IF_ERROR(CheckDefinition(definition.data));
  definition.toolchain = FindToolchain(definition.data, toolchains);
  // An operator's own base may have a fixed standard, which would belie the variant's name.
  if (!base_id.empty() && !file.data.standards().empty() &&
      !absl::StrContains(absl::StrJoin(definition.data.compile(), " "), "{standard}")) {
    definition.toolchain = absl::NotFoundError(base_id + " does not compile with {standard}");
  }
  return definition;
}

}  // namespace

bool Definition::TakesCompilerArguments() const {
  return std::ranges::count(data.compile(), "{compiler_arguments}") > 0;
}

bool Definition::TakesRuntimeArguments() const {
  return std::ranges::count(data.run(), "{runtime_arguments}") > 0;
}

bool Definition::IsSource(const Path& file) const {
  const std::string extension = file.extension();
  return std::ranges::count(data.extensions(), extension) > 0 ||
         std::ranges::count(data.extensions(), absl::AsciiStrToLower(extension)) > 0;
}

absl::StatusOr<LanguageDefinitions> LanguageDefinitions::Read(const std::vector<Path>& folders,
                                                              const Path& toolchains) {
  std::map<std::string, DefinitionFile> files;
  for (const Path& folder : folders) {
    ASSIGN_OR_RETURN(const std::vector<Path> paths,
                     InContext("language folder", ListFolder(folder)));
    for (const Path& path : paths) {
      if (path.extension() != ".textproto") continue;
      DefinitionFile& file = files[path.stem()] = {.path = path};
      ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMiB));
      ASSIGN_OR_RETURN(file.data, InContext(path.native(), ParseDefinition(text)));
    }
  }
  std::map<std::string, Definition> definitions;
  for (const auto& [id, file] : files) {
    ASSIGN_OR_RETURN(definitions[id],
                     InContext(file.path.native(), Resolve(file, files, toolchains)));
  }
  return LanguageDefinitions(std::move(definitions));
}

bool LanguageDefinitions::IsInstalled(const std::string& id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() && found->second.toolchain.ok();
}

absl::StatusOr<std::string> LanguageDefinitions::Choose(std::string_view id,
                                                        const Path& file) const {
  std::vector<std::string> offered;
  for (const auto& [name, definition] : by_id_) {
    if (!definition.data.jury_only()) offered.push_back(name);
  }
  if (std::ranges::count(offered, id) > 0) return std::string(id);
  // ".C" is C++, but ".CPP" is too.
  for (const std::string& extension :
       {file.extension().native(), absl::AsciiStrToLower(file.extension().native())}) {
    std::map<std::pair<bool, int>, std::string> candidates;
    for (const std::string& name : offered) {
      const auto& [data, toolchain] = by_id_.at(name);
      if (!data.variant_of().empty() || std::ranges::count(data.extensions(), extension) == 0)
        continue;
      candidates.emplace(std::pair(toolchain.ok(), data.priority()), name);
    }
    if (id.empty() && !candidates.empty()) return candidates.rbegin()->second;
  }
  return absl::InvalidArgumentError(
      absl::StrCat(id.empty() ? "cannot tell the language of " + Quote(file.filename().native())
                              : "unknown language " + Quote(id),
                   "; the languages are ", absl::StrJoin(offered, ", ")));
}

const v1::Allowance& LanguageDefinitions::AllowanceOf(const std::string& id,
                                                      const v1::Problem& problem) const {
  const v1::LanguageDefinition& data = by_id_.at(id).data;
  for (const std::string& name : {id, data.variant_of()}) {
    const auto found = problem.allowances().find(name);
    if (!name.empty() && found != problem.allowances().end()) return found->second;
  }
  return problem.default_allowances() ? data.default_allowance()
                                      : v1::Allowance::default_instance();
}

std::vector<Path> LanguageDefinitions::VisiblePaths() const {
  std::vector<Path> paths;
  for (const auto& [id, definition] : by_id_) {
    if (!definition.toolchain.ok()) continue;
    std::ranges::copy(definition.toolchain->visible, std::back_inserter(paths));
  }
  return paths;
}

}  // namespace assay
