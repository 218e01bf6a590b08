// Simple questions about text, answered with the widest vectors that the processor has.

#ifndef SERVER_COMPARE_SCAN_H_
#define SERVER_COMPARE_SCAN_H_

#include <cstddef>
#include <string_view>

namespace assay {

// How many bytes at the start are equal.
size_t CommonPrefix(std::string_view a, std::string_view b, bool ignore_case);

// How many bytes at the start are whitespace, or if `spaces` is false, are not.
size_t RunLength(std::string_view text, bool spaces);

// These count what starts in `text`, which follows the byte `previous`. LF, CR and CRLF are each
// one line break.
size_t CountLineBreaks(char previous, std::string_view text);
size_t CountTokens(char previous, std::string_view text);

}  // namespace assay

#endif  // SERVER_COMPARE_SCAN_H_
