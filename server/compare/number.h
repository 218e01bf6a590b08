// Decides whether two decimal numbers are within a tolerance, exactly: 1.1 is within 0.1 of 1,
// though doubles would say otherwise.

#ifndef SERVER_COMPARE_NUMBER_H_
#define SERVER_COMPARE_NUMBER_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace assay {

// Each stands for the shortest decimal that reads as that double. Meeting either is enough.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

// A token of any length, read piece by piece in constant memory. It is a number if it matches
// [+-]? (digits* . digits+ | digits+ .?) ([eE] [+-]? digits+)? and its exponent is below 10^17.
class Decimal {
 public:
  static constexpr size_t kMaxDigits = 65'536;

  Decimal() = default;
  explicit Decimal(std::string_view token) { Append(token); }

  void Append(std::string_view piece);

  bool valid() const;

  // The number is sign() * digits() * 10^exponent(). If truncated(), its magnitude is larger than
  // that, by less than one in the last place.
  int sign() const { return sign_; }
  std::string_view digits() const { return digits_; }
  int64_t exponent() const { return scale_ + (exponent_sign_ * written_exponent_); }
  bool truncated() const { return truncated_; }

 private:
  enum class State {
    kStart,
    kWhole,
    kFraction,
    kExponentStart,
    kExponentSign,
    kExponent,
    kInvalid
  };

  State Step(char byte);
  void AddDigit(char digit);

  State state_ = State::kStart;
  bool has_digit_ = false;
  bool truncated_ = false;
  int sign_ = 1;
  int exponent_sign_ = 1;
  std::string digits_;
  int64_t scale_ = 0;
  int64_t written_exponent_ = 0;
};

enum class Closeness {
  kWithin,
  kOutside,  // Or either token is no number.
  // The digits that were dropped would decide. This takes an answer and an output that both reach
  // down to the last of Decimal::kMaxDigits.
  kUndecided,
};
Closeness CompareNumbers(const Decimal& answer, const Decimal& output, const Tolerance& tolerance);

// Whether CompareNumbers gives kWithin. Usually much faster.
bool TokensWithin(std::string_view answer, std::string_view output, const Tolerance& tolerance);

// True only if the numbers are within the tolerance, given approximations that are together off by
// `error` and a few roundings at most. False says nothing.
inline bool SurelyWithin(double answer, double output, double error, const Tolerance& tolerance) {
  constexpr double kRounding = 1e-15;
  const double distance =
      std::abs(answer - output) + error + (kRounding * (std::abs(answer) + std::abs(output)));
  const double allowed =
      std::max(tolerance.absolute, tolerance.relative * (std::abs(answer) - error));
  return distance < allowed * (1 - (4 * kRounding));
}

}  // namespace assay

#endif  // SERVER_COMPARE_NUMBER_H_
