#include "server/text/command_line.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "re2/re2.h"

namespace assay {

absl::StatusOr<std::vector<std::string>> SplitCommand(std::string_view command) {
  static const LazyRE2 kPiece = {R"re((?s)'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s\v'"\\]+))re",
                                 RE2::Latin1};
  static const LazyRE2 kEscape = {R"(\\(["\\]))", RE2::Latin1};
  std::vector<std::string> words;
  while (!(command = absl::StripLeadingAsciiWhitespace(command)).empty()) {
    std::string& word = words.emplace_back();
    for (std::string single, twice, escaped, plain;
         RE2::Consume(&command, *kPiece, &single, &twice, &escaped, &plain);) {
      RE2::GlobalReplace(&twice, *kEscape, R"(\1)");
      absl::StrAppend(&word, single, twice, escaped, plain);
    }
    if (!command.empty() && !absl::ascii_isspace(command[0]))
      return absl::InvalidArgumentError("a quote or a backslash is left open");
  }
  return words;
}

}  // namespace assay
