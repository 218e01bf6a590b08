#include "server/languages/repair.h"

#include <iconv.h>

#include <cstdint>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "server/text/decode.h"
#include "simdutf.h"

namespace assay {
namespace {

std::optional<std::string> FromCp949(std::string text) {
  iconv_t converter = iconv_open("UTF-8", "CP949");
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string converted(text.size() * 3, '\0');
  char* in = text.data();
  char* out = converted.data();
  size_t in_left = text.size();
  size_t out_left = converted.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) return std::nullopt;
  converted.resize(converted.size() - out_left);
  return converted;
}

std::string FromLatin1(std::string_view text) {
  std::string converted(text.size() * 2, '\0');
  converted.resize(simdutf::convert_latin1_to_utf8(text.data(), text.size(), converted.data()));
  return converted;
}

bool DeclaresEncoding(std::string_view text) {
  const std::string_view two_lines = text.substr(0, text.find('\n', text.find('\n') + 1));
  return two_lines.starts_with('#') &&
         (absl::StrContains(two_lines, "coding:") || absl::StrContains(two_lines, "coding="));
}

}  // namespace

std::string CleanSource(std::string_view bytes) {
  std::string text = CleanText(bytes);
  if (simdutf::validate_utf8(text.data(), text.size()) || DeclaresEncoding(text)) return text;
  return FromCp949(text).value_or(FromLatin1(text));
}

std::string WithPlainSpaces(std::string_view source) {
  return absl::StrReplaceAll(CleanInput(source), {{"\u3000", " "}, {"\u200B", ""}, {"\uFEFF", ""}});
}

}  // namespace assay
