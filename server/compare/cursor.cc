#include "server/compare/cursor.h"

#include <algorithm>
#include <cstring>

#include "server/compare/scan.h"

namespace assay {
namespace {

// What follows the last `byte`, or all if there is none.
std::string_view AfterLast(char byte, std::string_view text) {
  const auto* found = static_cast<const char*>(memrchr(text.data(), byte, text.size()));
  return found == nullptr ? text : text.substr(found + 1 - text.data());
}

}  // namespace

std::string_view Cursor::Run(bool spaces) {
  const std::string_view ahead = Ahead();
  return ahead.substr(0, RunLength(ahead, spaces));
}

std::string Cursor::Take(size_t limit) {
  std::string taken;
  while (taken.size() < limit && !Ahead().empty()) {
    const std::string_view piece = ahead_.substr(0, limit - taken.size());
    taken += piece;
    Advance(piece.size());
  }
  return taken;
}

Position Cursor::position() {
  const std::string_view passed(counted_, ahead_.data() - counted_);
  if (passed.empty()) return position_;

  const std::string_view last_line = AfterLast('\r', AfterLast('\n', passed));
  if (last_line.size() == passed.size()) {
    position_.tokens += static_cast<int64_t>(CountTokens(before_counted_, passed));
  } else {
    position_.line += static_cast<int64_t>(CountLineBreaks(before_counted_, passed));
    position_.tokens = static_cast<int64_t>(CountTokens('\n', last_line));
  }
  before_counted_ = passed.back();
  counted_ = ahead_.data();
  return position_;
}

void Cursor::Refill() {
  if (ended_) return;
  position();  // The chunk is about to be overwritten.
  const absl::StatusOr<std::string_view> chunk = source_.Next();
  status_ = chunk.status();
  ahead_ = chunk.value_or(std::string_view());
  counted_ = ahead_.data();
  ended_ = ahead_.empty();
}

}  // namespace assay
