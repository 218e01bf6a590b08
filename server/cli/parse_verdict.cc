#include "server/cli/parse_verdict.h"

#include <string>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "server/text/escape.h"
#include "server/wire/enum_words.h"
namespace assay {

absl::StatusOr<v1::Verdict> ParseVerdict(std::string_view text) {
  const std::string name =
      absl::StrReplaceAll(absl::AsciiStrToUpper(text), {{"-", "_"}, {" ", "_"}});
  std::string known;
  for (int verdict = v1::VERDICT_ACCEPTED; verdict <= v1::Verdict_MAX; ++verdict) {
    const std::string& full = v1::Verdict_Name(verdict);
    if (name == full || name == absl::StripPrefix(full, "VERDICT_")) {
      return static_cast<v1::Verdict>(verdict);
    }
    absl::StrAppend(&known, " ", absl::StrReplaceAll(EnumWords(full), {{" ", "-"}}));
  }
  return absl::InvalidArgumentError(
      absl::StrCat(Quote(text), " is not a verdict; use one of", known));
}

}  // namespace assay
