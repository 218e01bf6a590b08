// The format of a problem's inputs, as far as examples and the validator reveal it. It is a guess,
// so whatever is made from it must be validated.

#ifndef SERVER_INPUTS_SHAPE_H_
#define SERVER_INPUTS_SHAPE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/inputs/lines.h"

namespace assay {

// The latest value of each field, by its position in Shape::fields.
using FieldValues = std::vector<int64_t>;

// The latest value of a field plus an offset, as in "n - 1", or only the offset.
struct Link {
  static constexpr int kNoField = -1;

  int64_t In(const FieldValues& values) const {
    return offset + (field == kNoField ? 0 : values[field]);
  }

  int field = kNoField;
  int64_t offset = 0;
};

struct Interval {
  int64_t low = 0;
  int64_t high = 0;
};

// One token, or the like tokens of a row or a column.
struct Field {
  // A choice is one of the examples.
  enum class Kind { kInteger, kWord, kChoice };

  // The bounds, and the links as they stand now.
  Interval RangeIn(const FieldValues& values) const;

  // Such as "value 2 of line 1".
  std::string name;
  bool is_repeated = false;
  // Whether it says how long something is.
  bool is_count = false;

  Kind kind = Kind::kInteger;
  std::vector<std::string> examples;
  std::string alphabet;
  // These are of an integer's value, or a word's length.
  Interval seen;
  Interval bounds;
  std::vector<Link> at_least;
  std::vector<Link> at_most;
  // Whether the validator has shown where they end.
  bool knows_low = false;
  bool knows_high = false;

  int64_t step = 1;
  bool is_distinct = false;
  bool is_sorted = false;
  // Whether it is at most its position from 1, as in a list of parents.
  bool is_below_position = false;
};

// Some fields, and then perhaps a row of like tokens.
struct LineShape {
  struct Row {
    int field = 0;
    Link length;
  };

  // The first token, where it tells kinds of line apart. It is no field.
  std::string tag;
  std::vector<int> fields;
  std::optional<Row> row;
};

// One line, or a block of like lines.
struct Part {
  // The first two fields as the ends of edges.
  struct Edges {
    int vertex_count = 0;
    int base = 1;
    bool is_connected = false;
    // Without loops and parallel edges.
    bool is_simple = false;
  };

  std::vector<LineShape> kinds;
  std::optional<Link> count;
  bool has_distinct_lines = false;
  std::optional<Edges> edges;
};

struct Shape {
  enum class Cases { kOne, kCounted, kUntilEnd };

  std::vector<Field> fields;
  // Unless there is one case, the first field is their number. It has a line only if kCounted.
  Cases cases = Cases::kOne;
  // Of each case.
  std::vector<Part> parts;
  // What follows the cases, such as "0 0".
  std::vector<std::string> last_line;
};

// Goes through an input by a shape.
class ShapeReader {
 public:
  struct Token {
    int field = 0;
    std::string_view text;
    // Its position in its row or block.
    size_t index = 0;
  };
  // The values are those before the token.
  using Visitor = absl::FunctionRef<void(const Token&, const FieldValues&)>;

  // The arguments must outlive it.
  ShapeReader(const Shape& shape, const Lines& lines, Visitor visit);

  // These return whether the input fits.
  bool ReadFirstCase();
  bool ReadAll();

  std::span<const Line> rest() const { return rest_; }
  const FieldValues& values() const { return values_; }

 private:
  bool ReadCase();
  bool ReadLine(const Part& part, size_t index);
  void Take(const Token& token);

  const Shape& shape_;
  std::span<const Line> rest_;
  Visitor visit_;
  FieldValues values_;
};

inline void IgnoreToken(const ShapeReader::Token& /*token*/, const FieldValues& /*values*/) {}

}  // namespace assay

#endif  // SERVER_INPUTS_SHAPE_H_
