#include "server/inputs/traits.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "server/inputs/infer_fields.h"

namespace assay {

namespace {

// What one input has in one field.
struct Tally {
  // Notes the next number of a row or a column, or the next letter.
  void Step(int64_t value) {
    if (steps++ > 0) {
      rises += value > last ? 1 : 0;
      falls += value < last ? 1 : 0;
    }
    last = value;
  }

  std::string_view Order() const {
    if (rises == 0) return falls == 0 ? "all equal" : "falling";
    if (falls == 0) return "rising";
    return (rises + falls) * 10 > steps * 9 ? "varied" : "often repeating";
  }

  bool reaches_low = false;
  bool reaches_high = false;
  bool is_midway = false;
  bool is_all_low = true;
  bool is_all_high = true;
  int64_t largest = 0;
  int64_t steps = 0;
  int64_t rises = 0;
  int64_t falls = 0;
  int64_t last = 0;
};

void AddToken(const Field& field, std::string_view token, const FieldValues& values, Tally& tally) {
  if (field.kind == Field::Kind::kInteger) {
    tally.Step(MeasureOf(field, token));
  } else {
    for (const char letter : token) tally.Step(letter);
  }
  if (field.kind == Field::Kind::kChoice) return;
  const int64_t measure = MeasureOf(field, token);
  const auto [low, high] = field.RangeIn(values);
  tally.largest = std::max(tally.largest, measure);
  tally.reaches_low |= measure == low;
  tally.reaches_high |= measure == high;
  tally.is_midway = measure > low + ((high - low) / 5) && measure < high - ((high - low) / 5);
  tally.is_all_low &= measure == low;
  tally.is_all_high &= measure >= high - ((high - low) / 10);
}

// Whether the count or length that may go highest is at half of its bound or more.
bool IsLarge(const Shape& shape, const std::vector<Tally>& tallies) {
  int64_t highest = 0;
  bool is_large = true;
  for (size_t i = shape.cases == Shape::Cases::kOne ? 0 : 1; i < tallies.size(); ++i) {
    const Field& field = shape.fields[i];
    const bool is_size = field.is_count || field.kind == Field::Kind::kWord;
    if (!is_size || field.bounds.high == kLargestInteger || field.bounds.high < highest) continue;
    is_large =
        (is_large || field.bounds.high > highest) && tallies[i].largest >= field.bounds.high / 2;
    highest = field.bounds.high;
  }
  return is_large;
}

}  // namespace

std::vector<std::string> TraitsOf(const Shape& shape, std::string_view input) {
  std::vector<Tally> tallies(shape.fields.size());
  const auto add = [&](const ShapeReader::Token& token, const FieldValues& values) {
    AddToken(shape.fields[token.field], token.text, values, tallies[token.field]);
  };
  const Lines lines = SplitIntoLines(input);
  if (!ShapeReader(shape, lines, add).ReadAll()) return {};
  std::vector<std::string> traits;
  if (std::ranges::all_of(tallies, &Tally::is_all_low))
    traits.emplace_back("every value at its lower bound");
  if (std::ranges::all_of(tallies, &Tally::is_all_high))
    traits.emplace_back("every value near its upper bound");
  const bool is_large = IsLarge(shape, tallies);
  for (size_t i = 0; i < tallies.size(); ++i) {
    const Field& field = shape.fields[i];
    if (field.knows_low && tallies[i].reaches_low)
      traits.push_back(field.name + " at its lower bound");
    if (field.knows_high && tallies[i].reaches_high)
      traits.push_back(field.name + " at its upper bound");
    if (is_large && !field.is_repeated && !field.is_count && tallies[i].is_midway)
      traits.push_back(absl::StrCat("a large input with ", field.name, " midway in its range"));
    constexpr int64_t kLongEnough = 10;
    if (is_large && tallies[i].steps >= kLongEnough)
      traits.push_back(absl::StrCat("a large input with ", field.name, " ", tallies[i].Order()));
  }
  return traits;
}

}  // namespace assay
