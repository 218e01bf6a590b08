#ifndef SOLVERS_SDK_READER_H_
#define SOLVERS_SDK_READER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay::sdk {

// Reads and validates at once: every read has a name and bounds, both ends included.
//
// The first error sticks. Later reads return their least allowed value, so parsing code runs to its
// end without checking anything, and its result is thrown away.
//
// Extra spaces, tabs and blank lines never matter.
class Reader {
 public:
  enum class Layout {
    kLines,  // Values must be on their lines: only EndLine moves to the next.
    kFree,   // Any whitespace separates values.
  };

  // Does not copy `text`.
  explicit Reader(std::string_view text, Layout layout = Layout::kLines)
      : text_(text), layout_(layout) {}

  // Whole numbers have no "+" and no leading zeros.
  int Int(std::string_view name, int min, int max);
  int64_t Long(std::string_view name, int64_t min, int64_t max);
  std::vector<int> Ints(std::string_view name, int count, int min, int max);
  double Real(std::string_view name, double min, double max);
  // An empty `alphabet` allows any bytes.
  std::string Word(std::string_view name, size_t min_length, size_t max_length,
                   std::string_view alphabet = "");

  // Expects nothing more on this line. The last line needs no call.
  void EndLine();
  // Whether only whitespace is left. True after an error.
  bool AtEnd() const;
  // For any other rule. The error points at the last value read.
  void Require(bool condition, std::string_view complaint);
  // Expects nothing more at all. The SDK calls this.
  void Finish();

  // Stops this reader once `other` has an error, since any of its own would be that one's echo.
  void StopWith(const Reader& other) { partner_ = &other; }

  bool ok() const { return error_.empty() && (partner_ == nullptr || partner_->error_.empty()); }
  // Such as "line 2, column 5: face is 7, expected 1 to 6".
  const std::string& error() const { return error_; }

 private:
  // Empty if there is none where the layout wants it, or after an error.
  std::string_view NextToken();
  void Reject(std::string_view name, std::string_view token, std::string_view expected);
  void RejectNumber(std::string_view name, std::string_view token, std::string_view expected);
  void RejectExtra(std::string_view expected);
  void Fail(std::string_view complaint);

  std::string_view text_;
  Layout layout_;
  size_t position_ = 0;
  size_t token_start_ = 0;
  bool at_line_start_ = true;
  std::string error_;
  const Reader* partner_ = nullptr;
};

}  // namespace assay::sdk

#endif  // SOLVERS_SDK_READER_H_
