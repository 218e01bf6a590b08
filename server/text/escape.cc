#include "server/text/escape.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "simdutf.h"

namespace assay {
namespace {

enum class Style { kLine, kLines, kQuoted };

// Controls, odd spaces, zero-width characters and marks that reorder text.
bool IsInvisible(char32_t code) {
  return (code >= 0x80 && code <= 0xA0) || code == 0xAD || code == 0x61C ||
         (code >= 0x2000 && code <= 0x200F) || (code >= 0x2028 && code <= 0x202F) ||
         (code >= 0x205F && code <= 0x206F) || code == 0x3000 || code == 0xFEFF;
}

// The first character of `bytes`, or its first byte if that starts none.
std::string_view FirstCharacter(std::string_view bytes) {
  const size_t length = std::max(1, std::countl_one(static_cast<uint8_t>(bytes[0])));
  const std::string_view character = bytes.substr(0, length);
  const bool valid = length > 1 && simdutf::validate_utf8(character.data(), character.size());
  return valid ? character : bytes.substr(0, 1);
}

void AppendByte(char byte, Style style, std::string& out) {
  const bool plain = byte >= ' ' && byte <= '~';
  if (style == Style::kQuoted && (byte == '\\' || byte == '"')) out += '\\';
  if (plain || (style == Style::kLines && (byte == '\n' || byte == '\t'))) {
    out += byte;
  } else if (const size_t named = std::string_view("\n\r\t").find(byte); named < 3) {
    out += {'\\', "nrt"[named]};
  } else {
    absl::StrAppendFormat(&out, "\\x%02x", static_cast<uint8_t>(byte));
  }
}

std::string Render(std::string_view bytes, size_t limit, Style style) {
  std::string out;
  while (!bytes.empty()) {
    const std::string_view character = FirstCharacter(bytes);
    if (character.size() > limit) return absl::StrCat(out, kEllipsis);
    limit -= character.size();
    bytes.remove_prefix(character.size());

    char32_t code = 0;
    if (character.size() == 1) {
      AppendByte(character[0], style, out);
    } else if (simdutf::convert_utf8_to_utf32(character.data(), character.size(), &code) == 1 &&
               IsInvisible(code)) {
      absl::StrAppendFormat(&out, "\\u%04x", static_cast<uint32_t>(code));
    } else {
      out += character;
    }
  }
  return out;
}

}  // namespace

std::string Printable(std::string_view bytes, size_t limit) {
  return Render(bytes, limit, Style::kLine);
}

std::string PrintableLines(std::string_view bytes, size_t limit) {
  return Render(bytes, limit, Style::kLines);
}

std::string Escape(std::string_view bytes, size_t limit) {
  return Render(bytes, limit, Style::kQuoted);
}

std::string Quote(std::string_view bytes, size_t limit) {
  return absl::StrCat("\"", Escape(bytes, limit), "\"");
}

}  // namespace assay
