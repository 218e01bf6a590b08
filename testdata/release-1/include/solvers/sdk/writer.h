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
  // Fixed, or a range of values.
  template <typename... Values>
  void Line(const Values&... values) {
    (Write(values), ...);
    text_ += '\n';
  }

  std::string Take() { return std::exchange(text_, ""); }

 private:
  void Write(std::string_view word);
  void Write(Fixed number);

  template <std::integral Integer>
  void Write(Integer value) {
    Write(std::same_as<Integer, char> ? std::string(1, value) : std::to_string(value));
  }

  template <std::ranges::range Range>
    requires(!std::convertible_to<Range, std::string_view>)
  void Write(const Range& values) {
    for (const auto& value : values) Write(value);
  }

  std::string text_;
};

}  // namespace assay::sdk

#endif  // SOLVERS_SDK_WRITER_H_
