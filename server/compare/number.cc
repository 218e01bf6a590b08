#include "server/compare/number.h"

#include <array>
#include <charconv>
#include <functional>
#include <system_error>

#include "absl/container/btree_map.h"

namespace assay {
namespace {

constexpr int64_t kExponentLimit = 100'000'000'000'000'000;

// A sum of decimals, kept as one uncarried column for each power of ten in use. So 1e999999999 + 1
// takes two columns.
class Sum {
 public:
  // Adds factor * 10^shift * |number|. A truncated number is taken at whichever end of its range
  // moves the sum in `direction`.
  void Add(int64_t factor, int64_t shift, const Decimal& number, int direction) {
    int64_t power = number.exponent() + shift;
    if (number.truncated() && factor * direction > 0) columns_[power] += factor;
    power += std::ssize(number.digits());
    for (const char digit : number.digits()) columns_[--power] += factor * (digit - '0');
  }

  int64_t Sign() const {
    int64_t largest = 0;
    for (const auto& [power, column] : columns_) largest = std::max(largest, std::abs(column));

    int64_t total = 0;  // In units of 10^unit.
    int64_t unit = 0;
    for (const auto& [power, column] : columns_) {
      for (; total != 0 && unit > power; --unit) {
        if (std::abs(total) > largest) return total;  // The lower columns cannot outweigh it.
        total *= 10;
      }
      total += column;
      unit = power;
    }
    return total;
  }

 private:
  absl::btree_map<int64_t, int64_t, std::greater<>> columns_;
};

Decimal ShortestDecimal(double value) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  return Decimal(std::string_view(text.data(), end));
}

// Whether |output - answer| <= tolerance * |base|.
Closeness Within(const Decimal& answer, const Decimal& output, const Decimal& tolerance,
                 const Decimal& base) {
  const auto room = [&](int side, int direction) {
    Sum sum;
    int64_t shift = tolerance.exponent() + std::ssize(tolerance.digits());
    for (const char digit : tolerance.digits()) sum.Add(digit - '0', --shift, base, direction);
    sum.Add(int64_t{side} * answer.sign(), 0, answer, direction);
    sum.Add(int64_t{-side} * output.sign(), 0, output, direction);
    return sum.Sign();
  };
  Closeness closeness = Closeness::kWithin;
  for (const int side : {1, -1}) {
    if (room(side, -1) >= 0) continue;
    // A truncated number never reaches the ends of its range, so a best case of 0 is a miss too.
    if (room(side, 1) <= 0) return Closeness::kOutside;
    closeness = Closeness::kUndecided;
  }
  return closeness;
}

bool ParseDouble(std::string_view token, double& value) {
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  return error == std::errc() && end == token.data() + token.size();
}

}  // namespace

void Decimal::Append(std::string_view piece) {
  for (const char byte : piece) {
    if (state_ == State::kInvalid) return;
    state_ = Step(byte);
  }
}

bool Decimal::valid() const {
  return has_digit_ &&
         (state_ == State::kWhole || state_ == State::kFraction || state_ == State::kExponent);
}

Decimal::State Decimal::Step(char byte) {
  const bool in_exponent = state_ >= State::kExponentStart;
  if (byte >= '0' && byte <= '9') {
    if (!in_exponent) {
      AddDigit(byte);
      return std::max(state_, State::kWhole);
    }
    written_exponent_ = (written_exponent_ * 10) + (byte - '0');
    return written_exponent_ < kExponentLimit ? State::kExponent : State::kInvalid;
  }
  if ((byte == '+' || byte == '-') &&
      (state_ == State::kStart || state_ == State::kExponentStart)) {
    (in_exponent ? exponent_sign_ : sign_) = byte == '-' ? -1 : 1;
    return in_exponent ? State::kExponentSign : State::kWhole;
  }
  if (byte == '.' && state_ < State::kFraction) return State::kFraction;
  if ((byte == 'e' || byte == 'E') && !in_exponent) return State::kExponentStart;
  return State::kInvalid;
}

void Decimal::AddDigit(char digit) {
  has_digit_ = true;
  if (state_ == State::kFraction) --scale_;
  if (digits_.size() == kMaxDigits) {
    ++scale_;
    truncated_ |= digit != '0';
  } else if (digit != '0' || !digits_.empty()) {
    digits_ += digit;
  }
}

Closeness CompareNumbers(const Decimal& answer, const Decimal& output, const Tolerance& tolerance) {
  if (!answer.valid() || !output.valid()) return Closeness::kOutside;
  const Closeness absolute =
      Within(answer, output, ShortestDecimal(tolerance.absolute), Decimal("1"));
  if (absolute == Closeness::kWithin) return absolute;
  const Closeness relative = Within(answer, output, ShortestDecimal(tolerance.relative), answer);
  return relative == Closeness::kOutside ? absolute : relative;
}

bool TokensWithin(std::string_view answer, std::string_view output, const Tolerance& tolerance) {
  constexpr double kUnderflow = 1e-300;
  double expected = 0;
  double actual = 0;
  if (ParseDouble(answer, expected) && ParseDouble(output, actual)) {
    const double generous = kUnderflow + (2 * tolerance.absolute) +
                            (((2 * tolerance.relative) + 1e-9) * (std::abs(expected) + kUnderflow));
    if (std::abs(expected - actual) / 2 > generous && std::isfinite(expected - actual))
      return false;
    // A zero may be 0e99999999999999999999, which is no number here.
    if (expected != 0 && actual != 0 && SurelyWithin(expected, actual, kUnderflow, tolerance)) {
      return true;
    }
  }
  return CompareNumbers(Decimal(answer), Decimal(output), tolerance) == Closeness::kWithin;
}

}  // namespace assay
