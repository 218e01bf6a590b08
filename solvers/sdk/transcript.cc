#include "solvers/sdk/transcript.h"

#include <algorithm>
#include <utility>

#include "solvers/sdk/text.h"

namespace assay::sdk::internal {

void Transcript::Add(char mark, std::string_view text) {
  if (text.empty()) return;
  if (std::exchange(mark_, mark) != mark) {
    if (std::exchange(is_in_line_, false)) Append("\n");
    // What separates the program's last value from this one was read only now.
    if (mark == kFromProgram)
      text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  }
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    if (!is_in_line_) Append(std::string{mark, ' '});
    Append(line);
    is_in_line_ = line.back() != '\n';
    text.remove_prefix(line.size());
  }
}

std::string Transcript::ToString() const {
  const std::string_view last = is_in_line_ ? "\n" : "";
  if (end_.size() <= kKeptBytes) return Concat(start_, end_, last);
  std::string_view end = std::string_view(end_).substr(end_.size() - kKeptBytes);
  end.remove_prefix(end.substr(0, kKeptBytes / 2).find('\n') + 1);
  return Concat(start_, start_.back() == '\n' ? "" : "\n", "…\n", end, last);
}

void Transcript::Append(std::string_view text) {
  const size_t room = std::min(kKeptBytes - start_.size(), text.size());
  start_ += text.substr(0, room);
  end_ += text.substr(room);
  if (end_.size() > 4 * kKeptBytes) end_.erase(0, end_.size() - (2 * kKeptBytes));
}

}  // namespace assay::sdk::internal
