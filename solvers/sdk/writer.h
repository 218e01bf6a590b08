#ifndef SOLVERS_SDK_WRITER_H_
#define SOLVERS_SDK_WRITER_H_

#include <concepts>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

namespace assay::sdk {

// A real number, written with `decimals` digits after the point.
struct Fixed {
  double value;
  int decimals;
};

// Builds an input or an answer, line by line.
class Writer {
 public:
  // Writes the values with spaces between them. A value is an integer, a character, a string, a
  // Fixed, a double, which gets all its digits and no exponent, or a range of values.
  template <typename... Values>
  void Line(const Values&... values) {
    (Write(values), ...);
    text_ += '\n';
  }

  // Writes each of the rows, such as the edges of a graph, as a line.
  template <std::ranges::range Rows>
  void Lines(const Rows& rows) {
    for (const auto& row : rows) Line(row);
  }

  std::string Take() { return std::exchange(text_, ""); }

 private:
  void Write(std::string_view word);
  void Write(Fixed number);
  void WriteReal(double value);

  template <std::floating_point Real>
  void Write(Real value) {
    WriteReal(static_cast<double>(value));
  }

  template <std::integral Integer>
  void Write(Integer value) {
    Write(std::same_as<Integer, char> ? std::string(1, value) : std::to_string(value));
  }

  template <std::ranges::range Range>
    requires(!std::convertible_to<Range, std::string_view>)
  void Write(const Range& values) {
    for (const auto& value : values) Write(value);
  }

  // Built plugins have this layout in them, so it cannot change.
  std::string text_;
};

}  // namespace assay::sdk

#endif  // SOLVERS_SDK_WRITER_H_
