// Reads text as people save it. This is the one place that knows about encodings.

#ifndef SERVER_TEXT_DECODE_H_
#define SERVER_TEXT_DECODE_H_

#include <string>
#include <string_view>

#include "server/text/source.h"

namespace assay {

inline constexpr std::string_view kHoldsNul =
    "it holds NUL bytes, as UTF-16 does; save it as UTF-8";

// Drops a byte-order mark, and converts what it marks as UTF-16 to UTF-8. Broken UTF-16 becomes
// U+FFFD. Anything else passes unchanged.
class DecodingSource final : public Source {
 public:
  explicit DecodingSource(Source& raw) : raw_(raw) {}

  absl::StatusOr<std::string_view> Next() override;

 private:
  enum class Encoding { kUnknown, kBytes, kUtf16Little, kUtf16Big };

  // Sets the encoding, and returns the first bytes after the mark.
  absl::StatusOr<std::string_view> ReadStart();
  // Converts all that it can. An empty chunk flushes what was kept back.
  std::string_view ConvertUtf16(std::string_view chunk);

  Source& raw_;
  Encoding encoding_ = Encoding::kUnknown;
  std::string start_;
  std::string unconverted_;
  std::string converted_;
};

// Decodes as above, and makes every line end LF. CRs doubled by a second conversion count once.
std::string CleanText(std::string_view bytes);

// CleanText for a test's input or answer, which must then be UTF-8 without NUL.
absl::StatusOr<std::string> CleanTestData(std::string_view bytes);

// CleanText, with the no-break spaces of web pages turned into spaces.
std::string CleanInput(std::string_view bytes);

// Replaces each byte that is not part of a UTF-8 character with U+FFFD.
std::string ToValidUtf8(std::string_view bytes);

// Removes whitespace at the end of each line, and then all of it at the end of the text.
std::string TrimLineEnds(std::string_view text, std::string_view whitespace = " \t\n\v\f\r");

}  // namespace assay

#endif  // SERVER_TEXT_DECODE_H_
