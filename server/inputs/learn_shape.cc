#include "server/inputs/learn_shape.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "server/inputs/draw_input.h"
#include "server/inputs/infer_fields.h"
#include "server/inputs/infer_layout.h"
#include "server/status/status.h"

namespace assay {

namespace {

// A complaint without its numbers and quotations, so that two of one kind are equal.
std::string KindOfComplaint(std::string_view complaint) {
  std::string kind;
  bool is_quoted = false;
  for (const char c : complaint) {
    is_quoted ^= c == '"';
    if (!is_quoted && absl::ascii_isalpha(c)) kind += c;
  }
  return kind;
}

// The magnitudes of the numbers in a complaint, of which testlib writes some as 2*10^5.
std::vector<int64_t> NumbersIn(std::string_view complaint) {
  std::vector<int64_t> numbers;
  for (const std::string_view word : absl::StrSplit(complaint, absl::ByAnyChar(" []{}(),-\""))) {
    const std::pair<std::string_view, std::string_view> power = absl::StrSplit(word, "10^");
    const int64_t zeros = IntegerIn(power.second).value_or(0);
    const std::string_view factor = power.first.empty() ? "1" : absl::StripSuffix(power.first, "*");
    if (word.empty() || zeros < 0 || zeros > 18) continue;
    if (const auto number = IntegerIn(absl::StrCat(factor, std::string(zeros, '0'))))
      numbers.push_back(*number);
  }
  return numbers;
}

// Asks about one side of one field, by changing single tokens of the examples. Values are
// multiplied by `sign`, so that the bound is always an upper one.
class BoundProbe {
 public:
  BoundProbe(std::span<const std::string> examples, Validator validate,
             std::span<const Occurrence> occurrences, int sign, Field& field)
      : examples_(examples),
        validate_(validate),
        occurrences_(occurrences),
        sign_(sign),
        field_(field) {}

  absl::Status Run() {
    const bool is_word = field_.kind == Field::Kind::kWord;
    const Occurrence& furthest =
        *std::ranges::max_element(occurrences_, {}, [&](auto& each) { return ValueOf(each); });
    // A validator that reads 32 bits names the range only for a number that fits them.
    std::optional<std::string> complaint;
    int64_t beyond = 0;
    for (const int64_t absurd :
         {is_word ? kLargestDrawnSize : INT32_MAX, is_word ? 0 : kLargestInteger}) {
      if (complaint || absurd <= ValueOf(furthest)) continue;
      ASSIGN_OR_RETURN(complaint, Ask(furthest, beyond = absurd));
    }
    if (!complaint) return absl::OkStatus();
    refusal_ = KindOfComplaint(*complaint);
    if (!is_word) RETURN_IF_ERROR(CheckLinks());
    ASSIGN_OR_RETURN(int64_t bound, FindBound(furthest, beyond, *complaint));
    // That is where the validator's integers end, and the reference may overflow well before.
    if (bound >= INT32_MAX && bound <= UINT32_MAX &&
        std::ranges::count(NumbersIn(*complaint), bound) == 0)
      return absl::OkStatus();
    const auto explains = [&](const Link& link) {
      return sign_ * link.In(furthest.values_before) == bound;
    };
    int64_t& own_bound = sign_ > 0 ? field_.bounds.high : field_.bounds.low;
    bool& is_known = sign_ > 0 ? field_.knows_high : field_.knows_low;
    if (std::ranges::any_of(links(), explains)) {
      own_bound = sign_ * kLargestInteger;
      is_known = true;
      return absl::OkStatus();
    }
    DropNeedlessLinks(bound);
    // The bound itself may have a meaning of its own, such as the end of the input.
    if (!field_.is_count && bound > ValueOf(furthest)) {
      ASSIGN_OR_RETURN(const auto at_bound, Ask(furthest, bound));
      ASSIGN_OR_RETURN(const auto within, at_bound ? Ask(furthest, bound - 1) : at_bound);
      if (at_bound && !within) --bound;
    }
    // A bound that differs between examples follows some other rule.
    const Occurrence& nearest =
        *std::ranges::min_element(occurrences_, {}, [&](auto& each) { return ValueOf(each); });
    ASSIGN_OR_RETURN(const bool differs, IsRefused(nearest, bound));
    own_bound = sign_ * bound;
    is_known = !differs && (&nearest != &furthest || bound > ValueOf(furthest));
    return absl::OkStatus();
  }

 private:
  std::vector<Link>& links() const { return sign_ > 0 ? field_.at_most : field_.at_least; }
  int64_t ValueOf(const Occurrence& occurrence) const {
    return sign_ * MeasureOf(field_, occurrence.token.text);
  }

  absl::StatusOr<std::optional<std::string>> Ask(const Occurrence& at, int64_t value) const {
    std::string text = examples_[at.example];
    const std::string_view old = at.token.text;
    std::string token = absl::StrCat(sign_ * value);
    if (field_.kind == Field::Kind::kWord) (token = old).resize(value, old.back());
    return validate_(text.replace(old.data() - examples_[at.example].data(), old.size(), token));
  }

  // Another count or another value breaks other rules too. Only the complaint tells them from the
  // bound.
  absl::StatusOr<bool> IsRefused(const Occurrence& at, int64_t value) const {
    ASSIGN_OR_RETURN(const std::optional<std::string> complaint, Ask(at, value));
    return complaint && KindOfComplaint(*complaint) == refusal_;
  }

  // Loosens each link by as much as the validator allows, and drops it if that is 2 or more.
  absl::Status CheckLinks() {
    std::vector<Link> confirmed;
    for (Link link : std::exchange(links(), {})) {
      for (; sign_ * link.offset <= 1; link.offset += sign_) {
        ASSIGN_OR_RETURN(const bool holds, IsEnforced(link));
        if (!holds) continue;
        confirmed.push_back(link);
        break;
      }
    }
    links() = std::move(confirmed);
    DropNeedlessLinks(kLargestInteger);
    return absl::OkStatus();
  }

  // A link that is nowhere tighter than the others and the bound seems to hold only because they
  // do.
  void DropNeedlessLinks(int64_t bound) {
    for (size_t i = 0; i < links().size();) {
      const auto is_tightest = [&](const Occurrence& at) {
        const auto limit = [&](const Link& link) { return sign_ * link.In(at.values_before); };
        const int64_t own = limit(links()[i]);
        return own < bound &&
               std::ranges::count_if(links(), [&](auto& link) { return limit(link) <= own; }) == 1;
      };
      if (std::ranges::any_of(occurrences_, is_tightest)) {
        ++i;
      } else {
        links().erase(links().begin() + static_cast<ptrdiff_t>(i));
      }
    }
  }

  // Whether breaking the link gets one kind of complaint everywhere.
  absl::StatusOr<bool> IsEnforced(const Link& link) const {
    constexpr size_t kPlaces = 4;
    std::set<std::string> kinds;
    if (field_.is_count) kinds.insert(refusal_);
    const size_t stride = (occurrences_.size() + kPlaces - 1) / kPlaces;
    for (size_t i = 0; i < occurrences_.size(); i += stride) {
      ASSIGN_OR_RETURN(const auto complaint,
                       Ask(occurrences_[i], (sign_ * link.In(occurrences_[i].values_before)) + 1));
      if (!complaint) return false;
      kinds.insert(KindOfComplaint(*complaint));
      if (kinds.size() > 1) return false;
    }
    return true;
  }

  // The numbers that the validator names come first, which mostly spares a binary search.
  absl::StatusOr<int64_t> FindBound(const Occurrence& at, int64_t beyond,
                                    std::string_view complaint) const {
    int64_t allowed = ValueOf(at);
    std::vector<int64_t> guesses = {allowed + 1};
    for (const int64_t number : NumbersIn(complaint))
      guesses.insert(guesses.end(), {number + 1, number, 1 - number, -number});
    std::ranges::sort(guesses);
    while (beyond - allowed > 1) {
      std::erase_if(guesses, [&](int64_t guess) { return guess <= allowed || guess >= beyond; });
      const int64_t next =
          guesses.empty() ? allowed + ((beyond - allowed) / 2) : guesses[guesses.size() / 2];
      ASSIGN_OR_RETURN(const bool is_refused, IsRefused(at, next));
      (is_refused ? beyond : allowed) = next;
    }
    return allowed;
  }

  std::span<const std::string> examples_;
  Validator validate_;
  std::span<const Occurrence> occurrences_;
  const int sign_;
  Field& field_;
  // The kind of complaint about a value that is far out of range.
  std::string refusal_;
};

// How many of some inputs that are drawn in this style are valid, up to `enough`.
absl::StatusOr<int> CountValid(const Shape& shape, DrawStyle style, int enough,
                               Validator validate) {
  int valid = 0;
  for (int i = 0; i < kSpreadCount && valid < enough; ++i) {
    style.seed = i;
    style.spread = static_cast<Spread>(i);
    const std::optional<std::string> input = DrawInput(shape, style);
    if (!input) continue;
    ASSIGN_OR_RETURN(const auto complaint, validate(*input));
    valid += complaint ? 0 : 1;
  }
  return valid;
}

// Drops each rule without which as many drawn inputs are valid.
absl::Status DropNeedlessRules(Shape& shape, Validator validate) {
  std::vector<bool*> rules;
  for (Field& field : shape.fields)
    rules.insert(rules.end(), {&field.is_below_position, &field.is_sorted, &field.is_distinct});
  for (Part& part : shape.parts) {
    if (part.edges) rules.insert(rules.end(), {&part.edges->is_connected, &part.edges->is_simple});
    rules.push_back(&part.has_distinct_lines);
  }
  std::erase_if(rules, [](const bool* rule) { return !*rule; });
  if (rules.empty()) return absl::OkStatus();
  const DrawStyle style = {.size = 12, .is_full = true};
  ASSIGN_OR_RETURN(int best, CountValid(shape, style, kSpreadCount, validate));
  for (bool* const rule : rules) {
    *rule = false;
    const absl::StatusOr<int> valid = CountValid(shape, style, kSpreadCount, validate);
    *rule = valid.value_or(0) < std::max(best, 1);
    RETURN_IF_ERROR(valid.status());
    best = std::max(best, *valid);
  }
  return absl::OkStatus();
}

// Finds a count's bound with whole inputs, for a validator whose complaints do not tell.
absl::Status GrowUntilRefused(Shape& shape, size_t index, Validator validate) {
  Shape larger = shape;
  Field& field = larger.fields[index];
  const bool counts_cases = index == 0 && shape.cases != Shape::Cases::kOne;
  int64_t allowed = field.bounds.high;
  for (int64_t power = 1; power < kLargestDrawnSize; power *= 10) {
    for (const int64_t size : {power, 2 * power, 5 * power}) {
      if (size <= allowed) continue;
      field.bounds = {.low = size, .high = size};
      const DrawStyle style = {.size = counts_cases ? 3 : size, .is_full = true};
      // Too large to draw, and never refused: it has no bound.
      if (size > 1000 && !DrawInput(larger, style)) return absl::OkStatus();
      ASSIGN_OR_RETURN(const int valid, CountValid(larger, style, /*enough=*/1, validate));
      if (valid == 0) {
        shape.fields[index].bounds.high = allowed;
        return absl::OkStatus();
      }
      allowed = size;
    }
  }
  return absl::OkStatus();
}

absl::Status AskValidator(std::span<const std::string> examples, std::span<const Lines> lines,
                          Validator validate, Shape& shape) {
  const std::vector<std::vector<Occurrence>> occurrences = FindOccurrences(shape, lines);
  for (size_t i = 0; i < shape.fields.size(); ++i) {
    Field& field = shape.fields[i];
    const bool is_free_word = field.kind == Field::Kind::kWord && field.at_most.empty();
    if (occurrences[i].empty() || (field.kind != Field::Kind::kInteger && !is_free_word)) continue;
    RETURN_IF_ERROR(BoundProbe(examples, validate, occurrences[i], 1, field).Run());
    if (!is_free_word)
      RETURN_IF_ERROR(BoundProbe(examples, validate, occurrences[i], -1, field).Run());
    if (field.is_count)
      field.bounds.low = std::max<int64_t>(field.bounds.low, std::min<int64_t>(field.seen.low, 0));
  }
  RETURN_IF_ERROR(DropNeedlessRules(shape, validate));
  for (size_t i = 0; i < shape.fields.size(); ++i) {
    if (shape.fields[i].is_count && !shape.fields[i].knows_high)
      RETURN_IF_ERROR(GrowUntilRefused(shape, i, validate));
  }
  return absl::OkStatus();
}

}  // namespace

std::optional<Shape> LearnShape(std::span<const std::string> examples, Validator validate) {
  std::vector<Lines> lines;
  for (const std::string& example : examples) lines.push_back(SplitIntoLines(example));
  std::optional<Shape> shape = InferLayout(lines);
  if (!shape) return std::nullopt;
  InferFields(lines, *shape);
  AskValidator(examples, lines, validate, *shape).IgnoreError();
  return shape;
}

}  // namespace assay
