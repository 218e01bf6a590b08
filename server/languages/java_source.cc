#include "server/languages/java_source.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace assay {
namespace {

bool InWord(char byte) {
  return absl::ascii_isalnum(byte) || byte == '_' || byte == '$' || !absl::ascii_isascii(byte);
}

// The length of the comment or literal at the start of `text`, or 0.
size_t SkippedLength(std::string_view text) {
  using Delimiters = std::pair<std::string_view, std::string_view>;
  for (const auto& [open, close] :
       {Delimiters{"//", "\n"}, Delimiters{"/*", "*/"}, Delimiters{R"(""")", R"(""")"},
        Delimiters{"\"", "\""}, Delimiters{"'", "'"}}) {
    if (!text.starts_with(open)) continue;
    size_t at = open.size();
    while (at < text.size() && !text.substr(at).starts_with(close)) {
      at += text[at] == '\\' && open[0] != '/' ? 2 : 1;
    }
    return std::min(at + close.size(), text.size());
  }
  return 0;
}

std::vector<std::string_view> Tokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    size_t length = SkippedLength(text);
    if (length == 0) {
      length = std::max<size_t>(1, std::ranges::find_if_not(text, InWord) - text.begin());
      if (!absl::ascii_isspace(text[0])) tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return tokens;
}

bool DeclaresType(std::string_view word) {
  return word == "class" || word == "interface" || word == "enum" || word == "record";
}

// The name that the runtime has for the innermost of these nested types.
std::string BinaryName(const std::vector<std::string_view>& scopes) {
  std::string name;
  for (const std::string_view scope : scopes) {
    if (scope.empty()) return "";  // A class inside a method cannot be started.
    absl::StrAppend(&name, name.empty() ? "" : "$", scope);
  }
  return name;
}

}  // namespace

JavaNames FindJavaNames(std::string_view source) {
  constexpr size_t kLongestName = 200;
  const std::vector<std::string_view> tokens = Tokens(source);
  JavaNames names;
  std::string package;
  std::vector<std::string_view> scopes;  // For each open brace, the type that it belongs to.
  std::string_view declared;
  bool is_public = false;
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    const std::string_view next = tokens[i + 1];
    if (token == "package" && scopes.empty()) {
      while (++i < tokens.size() && tokens[i] != ";") package += tokens[i];
      package += ".";
    } else if (token == "public" && scopes.empty()) {
      is_public = true;
    } else if (DeclaresType(token) && InWord(next[0]) && next.size() <= kLongestName) {
      declared = next;
      if (std::exchange(is_public, false)) names.file = next;
    } else if (token == "{") {
      scopes.push_back(std::exchange(declared, ""));
    } else if (token == "}" && !scopes.empty()) {
      scopes.pop_back();
    } else if (token == "void" && next == "main" && tokens[i + 2] == "(" && scopes.size() <= 16) {
      const std::string type = BinaryName(scopes);
      const bool preferred = names.main_class.empty() || type == names.file;
      if (!type.empty() && preferred) names.main_class = package.substr(0, kLongestName) + type;
    }
  }
  return names;
}

}  // namespace assay
