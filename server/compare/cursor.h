#ifndef SERVER_COMPARE_CURSOR_H_
#define SERVER_COMPARE_CURSOR_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "server/text/source.h"

namespace assay {

struct Position {
  int64_t line = 1;
  // How many tokens have begun on that line.
  int64_t tokens = 0;
};

// Moves forward through a source and knows where it is. A read error looks like the end of the
// text, so status() must be checked before any conclusion.
class Cursor {
 public:
  explicit Cursor(Source& source) : source_(source) {}

  // Some of the bytes ahead. Empty only at the end.
  std::string_view Ahead() {
    if (ahead_.empty()) Refill();
    return ahead_;
  }
  // The part of Ahead() up to its first non-space, or if `spaces` is false, its first space.
  std::string_view Run(bool spaces);
  // Passes bytes that Ahead() returned.
  void Advance(size_t count) { ahead_.remove_prefix(count); }
  // Passes up to `limit` bytes, and returns them.
  std::string Take(size_t limit);

  Position position();
  const absl::Status& status() const { return status_; }

 private:
  void Refill();

  Source& source_;
  absl::Status status_;
  bool ended_ = false;
  std::string_view ahead_;

  // Lines are counted lazily and in bulk. `position_` is that of `counted_`, in the same chunk as
  // `ahead_`.
  const char* counted_ = nullptr;
  char before_counted_ = '\n';
  Position position_;
};

}  // namespace assay

#endif  // SERVER_COMPARE_CURSOR_H_
