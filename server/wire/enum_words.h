#ifndef SERVER_WIRE_ENUM_WORDS_H_
#define SERVER_WIRE_ENUM_WORDS_H_

#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace assay {

// Such as "wrong answer" for "VERDICT_WRONG_ANSWER".
inline std::string EnumWords(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(name.substr(name.find('_') + 1)), {{"_", " "}});
}

}  // namespace assay

#endif  // SERVER_WIRE_ENUM_WORDS_H_
