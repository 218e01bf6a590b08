#ifndef SOLVERS_SDK_READER_H_
#define SOLVERS_SDK_READER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::sdk {

// Reads and validates at once: every read has a name and bounds, both ends included.
//
// The first error ends Parse, Check or Interact, so they need not check anything. In a reader that
// a plugin makes itself the error sticks, and later reads return their least allowed value.
//
// Extra spaces, tabs and blank lines never matter. Programs get an input without them: its values
// have one space between them, and its lines end where Parse ends them.
class Reader {
 public:
  enum class Layout {
    kLines,  // Values must be on their lines: only EndLine moves to the next.
    kFree,   // Any whitespace separates values.
  };

  using Edge = std::array<int, 2>;

  struct EdgeRules {
    // Vertices are numbered from 0, and not from 1.
    bool from_zero;
    // A graph may have both "1 2" and "2 1".
    bool directed;
    // A graph must be connected, whatever the edges' directions.
    bool connected;
    // Reads what follows the ends on an edge's line, such as a weight.
    std::function<void()> rest_of_line;
  };

  // For the SDK.
  class Hooks;

  // Does not copy `text`.
  explicit Reader(std::string_view text, Layout layout = Layout::kLines)
      : text_(text), layout_(layout) {}

  // Whole numbers have no "+" and no leading zeros.
  int Int(std::string_view name, int min, int max);
  int64_t Long(std::string_view name, int64_t min, int64_t max);
  // A line with no values but a list of none is an empty line.
  std::vector<int> Ints(std::string_view name, int count, int min, int max);
  std::vector<int64_t> Longs(std::string_view name, int count, int64_t min, int64_t max);
  // In any decimal notation, such as "2.5e1". In an output it may start with "+".
  double Real(std::string_view name, double min, double max);
  // In plain notation, with so many digits after the point.
  double Real(std::string_view name, double min, double max, int decimals) {
    return Real(name, min, max, decimals, decimals);
  }
  double Real(std::string_view name, double min, double max, int min_decimals, int max_decimals);
  // An empty `alphabet` allows any bytes.
  std::string Word(std::string_view name, size_t min_length, size_t max_length,
                   std::string_view alphabet = "");
  std::string OneOf(std::string_view name, const std::vector<std::string_view>& words);

  // The numbers from `first` on, each once.
  std::vector<int> Permutation(std::string_view name, int count, int first = 1);
  // These two read each edge from a line of its own. A graph has no loop and no edge twice.
  std::vector<Edge> Tree(int vertices, const EdgeRules& rules = {});
  std::vector<Edge> Graph(int vertices, int edges, const EdgeRules& rules = {});

  // Expects nothing more on this line. The last line needs no call, and a second call does nothing.
  void EndLine();
  // Ends the line, and says that programs get an empty one here. An input need not have it.
  void EmptyLine();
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
  // Long, for a range that tests need not reach the ends of.
  int64_t Number(std::string_view name, int64_t min, int64_t max);
  Edge EdgeLine(int vertices, const EdgeRules& rules);
  void Reject(std::string_view name, std::string_view token, std::string_view expected);
  void RejectNumber(std::string_view name, std::string_view token, std::string_view expected);
  void RejectExtra(std::string_view expected);
  void Fail(std::string_view complaint);

  // Built plugins have this layout in them, so it cannot change.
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
