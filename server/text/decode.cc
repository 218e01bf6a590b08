#include "server/text/decode.h"

#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "simdutf.h"

namespace assay {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

bool IsHighSurrogate(char16_t unit) { return (unit & 0xFC00) == 0xD800; }

void UnifyLineEnds(std::string& text) {
  size_t out = text.find('\r');
  if (out == std::string::npos) return;
  size_t pending_returns = 0;
  for (size_t in = out; in < text.size(); ++in) {
    const char byte = text[in];
    if (byte == '\r') {
      ++pending_returns;
      continue;
    }
    if (byte == '\n') pending_returns = 0;
    for (; pending_returns > 0; --pending_returns) text[out++] = '\n';
    text[out++] = byte;
  }
  text.resize(out);
  text.append(pending_returns, '\n');
}

}  // namespace

absl::StatusOr<std::string_view> DecodingSource::Next() {
  while (true) {
    const bool at_start = encoding_ == Encoding::kUnknown;
    ASSIGN_OR_RETURN(const std::string_view chunk, at_start ? ReadStart() : raw_.Next());
    if (at_start && chunk.empty()) continue;
    if (encoding_ == Encoding::kBytes) return chunk;
    const std::string_view text = ConvertUtf16(chunk);
    if (!text.empty() || chunk.empty()) return text;
  }
}

absl::StatusOr<std::string_view> DecodingSource::ReadStart() {
  ASSIGN_OR_RETURN(std::string_view start, raw_.Next());
  // A pipe may deliver less than a whole mark.
  while (!start.empty() && start.size() < kUtf8Mark.size()) {
    start_ = std::string(start);
    ASSIGN_OR_RETURN(const std::string_view more, raw_.Next());
    start = start_ += more;
    if (more.empty()) break;
  }
  if (absl::ConsumePrefix(&start, "\xFF\xFE")) {
    encoding_ = Encoding::kUtf16Little;
  } else if (absl::ConsumePrefix(&start, "\xFE\xFF")) {
    encoding_ = Encoding::kUtf16Big;
  } else {
    absl::ConsumePrefix(&start, kUtf8Mark);
    encoding_ = Encoding::kBytes;
  }
  return start;
}

std::string_view DecodingSource::ConvertUtf16(std::string_view chunk) {
  if (chunk.empty()) return std::exchange(unconverted_, "").empty() ? "" : kReplacementCharacter;

  unconverted_ += chunk;
  std::u16string units(unconverted_.size() / 2, u'\0');
  std::memcpy(units.data(), unconverted_.data(), units.size() * 2);
  if ((encoding_ == Encoding::kUtf16Big) != (std::endian::native == std::endian::big)) {
    simdutf::change_endianness_utf16(units.data(), units.size(), units.data());
  }
  if (!units.empty() && IsHighSurrogate(units.back())) units.pop_back();
  unconverted_.erase(0, units.size() * 2);

  simdutf::to_well_formed_utf16(units.data(), units.size(), units.data());
  converted_.resize(simdutf::utf8_length_from_utf16(units.data(), units.size()));
  converted_.resize(
      simdutf::convert_valid_utf16_to_utf8(units.data(), units.size(), converted_.data()));
  return converted_;
}

std::string CleanText(std::string_view bytes) {
  MemorySource raw(bytes);
  DecodingSource decoded(raw);
  std::string text = *ReadAll(decoded, std::numeric_limits<size_t>::max());  // Memory cannot fail.
  UnifyLineEnds(text);
  return text;
}

absl::StatusOr<std::string> CleanTestData(std::string_view bytes) {
  std::string text = CleanText(bytes);
  // Sources are converted to UTF-8, so no program's text could match another encoding.
  if (!simdutf::validate_utf8(text.data(), text.size())) {
    return absl::InvalidArgumentError("it is not valid UTF-8; save it as that");
  }
  if (absl::StrContains(text, '\0')) return absl::InvalidArgumentError(kHoldsNul);
  return text;
}

std::string CleanInput(std::string_view bytes) {
  std::string text = CleanText(bytes);
  if (simdutf::validate_ascii(text.data(), text.size())) return text;
  return absl::StrReplaceAll(text, {{"\u00A0", " "}, {"\u2007", " "}, {"\u202F", " "}});
}

std::string ToValidUtf8(std::string_view bytes) {
  std::string text;
  while (true) {
    const simdutf::result checked = simdutf::validate_utf8_with_errors(bytes.data(), bytes.size());
    if (checked.error == simdutf::SUCCESS) return std::move(text.append(bytes));
    text.append(bytes.substr(0, checked.count)).append("\uFFFD");
    bytes.remove_prefix(checked.count + 1);
  }
}

std::string TrimLineEnds(std::string_view text, std::string_view whitespace) {
  const auto trim = [&](std::string_view part) {
    return part.substr(0, part.find_last_not_of(whitespace) + 1);
  };
  return absl::StrJoin(
      absl::StrSplit(trim(text), '\n'), "\n",
      [&](std::string* trimmed, std::string_view line) { trimmed->append(trim(line)); });
}

}  // namespace assay
