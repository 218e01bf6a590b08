// Turns anyone's bytes into valid UTF-8 that is safe in a message and on a terminal.

#ifndef SERVER_TEXT_ESCAPE_H_
#define SERVER_TEXT_ESCAPE_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace assay {

inline constexpr std::string_view kEllipsis = "…";

// One line. Control characters, invisible characters and invalid UTF-8 are written as \n, \u00a0
// or \xff. What lies beyond `limit` bytes becomes an ellipsis, never cutting a character.
std::string Printable(std::string_view bytes, size_t limit = 1000);

// Like Printable, but keeps line breaks and tabs.
std::string PrintableLines(std::string_view bytes, size_t limit);

// Like Printable, but escapes \ and " too, so that different texts never look alike.
std::string Escape(std::string_view bytes, size_t limit = 100);

// Escape, between double quotes.
std::string Quote(std::string_view bytes, size_t limit = 100);

// Whether `byte` is in a UTF-8 character but not its first.
inline bool ContinuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace assay

#endif  // SERVER_TEXT_ESCAPE_H_
