#ifndef SERVER_CLI_STATUS_AREA_H_
#define SERVER_CLI_STATUS_AREA_H_

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "absl/strings/str_format.h"
namespace assay {

// Lines on stderr that are redrawn in place and wiped at the end, if stderr is a terminal.
class StatusArea {
 public:
  StatusArea() = default;
  StatusArea(const StatusArea&) = delete;
  StatusArea& operator=(const StatusArea&) = delete;
  ~StatusArea() { Show(""); }

  // Whole lines, which are printable already.
  void Show(std::string_view lines) {
    if (isatty(STDERR_FILENO) == 0) return;
    if (height_ > 0) absl::FPrintF(stderr, "\x1b[%dF\x1b[J", height_);
    // Without wrapping, so that the height is known.
    if (!lines.empty()) absl::FPrintF(stderr, "\x1b[?7l%s\x1b[?7h", lines);
    height_ = std::ranges::count(lines, '\n');
  }

 private:
  int64_t height_ = 0;
};

}  // namespace assay

#endif  // SERVER_CLI_STATUS_AREA_H_
