#include "server/inputs/draw_input.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace assay {

namespace {

class InputDrawer {
 public:
  InputDrawer(const Shape& shape, const DrawStyle& style)
      : shape_(shape),
        style_(style),
        random_(style.seed),
        values_(shape.fields.size()),
        columns_(shape.fields.size()) {}

  std::optional<std::string> Draw() {
    int64_t cases = 1;
    if (shape_.cases != Shape::Cases::kOne) {
      const Interval bounds = shape_.fields.front().bounds;
      values_.front() = cases = std::clamp(style_.cases, bounds.low, bounds.high);
    }
    if (shape_.cases == Shape::Cases::kCounted) absl::StrAppend(&text_, cases, "\n");
    for (int64_t i = 0; i < cases; ++i) {
      spreads_.clear();
      for (const Field& field : shape_.fields) spreads_.push_back(ChooseSpread(field));
      for (const Part& part : shape_.parts) {
        if (!DrawPart(part)) return std::nullopt;
      }
    }
    if (!shape_.last_line.empty())
      absl::StrAppend(&text_, absl::StrJoin(shape_.last_line, " "), "\n");
    return std::move(text_);
  }

 private:
  Spread ChooseSpread(const Field& field) {
    if (field.is_repeated || field.kind != Field::Kind::kInteger)
      return style_.spread.value_or(random_.AnySpread());
    if (style_.is_full && (field.is_count || style_.spread == Spread::kHighest))
      return Spread::kHighest;
    // Work such as k * (n - k) is greatest in the middle.
    if (style_.is_full) return random_.OneIn(2) ? Spread::kEven : Spread::kHighest;
    if (field.is_count)
      return random_.OneIn(2)   ? Spread::kNearHigh
             : random_.OneIn(4) ? Spread::kLowest
                                : Spread::kEven;
    const Spread spread = style_.spread && random_.OneIn(2) ? *style_.spread : random_.AnySpread();
    return spread == Spread::kRising || spread == Spread::kFalling ? Spread::kAnyMagnitude : spread;
  }

  bool DrawPart(const Part& part) {
    const int64_t count = part.count ? part.count->In(values_) : 1;
    if (count < 0 || count > kLargestDrawnSize) return false;
    if (part.count && part.kinds.size() == 1 && !PlanBlock(part, count)) return false;
    const Spread of_kinds = random_.OneIn(2)   ? Spread::kEven
                            : random_.OneIn(2) ? Spread::kRising
                                               : Spread::kFalling;
    std::unordered_set<std::string> lines;
    for (Position position = {.count = count}; position.index < count; ++position.index) {
      const LineShape& line =
          part.kinds[random_.Integer({.high = std::ssize(part.kinds) - 1}, of_kinds, position)];
      // A spread may leave a later field no value, or repeat a line.
      constexpr int kTries = 20;
      const size_t start = text_.size();
      for (int tries = 0;; ++tries) {
        if (tries == kTries) return false;
        is_retrying_ = tries > 0;
        if (DrawLine(line, position) &&
            (!part.has_distinct_lines || lines.insert(text_.substr(start)).second))
          break;
        if (std::ssize(text_) > kMaxDrawnBytes) return false;
        text_.resize(start);
      }
    }
    return true;
  }

  bool PlanBlock(const Part& part, int64_t count) {
    const std::vector<int>& fields = part.kinds.front().fields;
    if (!std::ranges::all_of(fields, [&](int field) { return PlanColumn(field, count); }))
      return false;
    if (!part.edges || (!part.edges->is_connected && !part.edges->is_simple)) return true;
    const int64_t vertices = values_[part.edges->vertex_count];
    if (vertices < 1) return false;
    const bool is_ordered =
        std::ranges::count(shape_.fields[fields[1]].at_least, fields[0], &Link::field) > 0;
    std::vector<int64_t>& first = columns_[fields[0]] = {};
    std::vector<int64_t>& second = columns_[fields[1]] = {};
    for (const auto& [from, to] :
         random_.Edges(*part.edges, vertices, count, spreads_[fields[0]])) {
      first.push_back(part.edges->base + (is_ordered ? std::min(from, to) : from));
      second.push_back(part.edges->base + (is_ordered ? std::max(from, to) : to));
    }
    return std::ssize(first) == count;
  }

  // Integers that must be distinct or sorted are drawn all at once.
  bool PlanColumn(int index, int64_t count) {
    const Field& field = shape_.fields[index];
    std::vector<int64_t>& column = columns_[index] = {};
    words_[index].clear();
    if (field.kind != Field::Kind::kInteger || field.is_count ||
        (!field.is_distinct && !field.is_sorted))
      return true;
    const auto is_in_line = [&](const Link& link) { return shape_.fields[link.field].is_repeated; };
    if (std::ranges::any_of(field.at_least, is_in_line) ||
        std::ranges::any_of(field.at_most, is_in_line))
      return true;
    const Interval range = field.RangeIn(values_);
    if (range.high - range.low < (field.is_distinct ? count - 1 : 0)) return false;
    if (field.is_distinct) column = random_.DistinctIntegers(range, spreads_[index], count);
    while (std::ssize(column) < count)
      column.push_back(random_.Integer(range, spreads_[index],
                                       {.index = std::ssize(column), .count = count}, field.seen));
    if (field.is_sorted) std::ranges::sort(column);
    return true;
  }

  bool DrawLine(const LineShape& line, Position position) {
    const size_t start = text_.size();
    if (!line.tag.empty()) absl::StrAppend(&text_, line.tag, " ");
    for (const int field : line.fields) {
      if (!DrawToken(field, position)) return false;
    }
    const int64_t length = line.row ? line.row->length.In(values_) : 0;
    if (length > kLargestDrawnSize ||
        (line.row && !PlanColumn(line.row->field, std::max<int64_t>(length, 0))))
      return false;
    for (int64_t i = 0; line.row && i < length; ++i) {
      if (!DrawToken(line.row->field, {.index = i, .count = length})) return false;
    }
    if (text_.size() > start) text_.pop_back();
    text_ += '\n';
    return std::ssize(text_) <= kMaxDrawnBytes;
  }

  // Appends it with a space.
  bool DrawToken(int index, Position position) {
    const Field& field = shape_.fields[index];
    const Spread spread = is_retrying_ ? Spread::kEven : spreads_[index];
    if (field.kind == Field::Kind::kChoice) {
      const Interval all = {.high = std::ssize(field.examples) - 1};
      absl::StrAppend(&text_, field.examples[random_.Integer(all, spread, position, all)], " ");
      return true;
    }
    if (!columns_[index].empty()) {
      absl::StrAppend(&text_, values_[index] = columns_[index][position.index], " ");
      return true;
    }
    const Interval range = RangeOf(index, position);
    if (range.low > range.high) return false;
    if (field.kind == Field::Kind::kWord) return DrawWord(index, range, spread);
    int64_t value = random_.Integer(range, spread, position, field.seen);
    value -= value % field.step;
    if (value < range.low && range.high - value >= field.step) value += field.step;
    absl::StrAppend(&text_, values_[index] = value, " ");
    return std::ssize(text_) <= kMaxDrawnBytes;
  }

  bool DrawWord(int index, Interval lengths, Spread spread) {
    const Field& field = shape_.fields[index];
    const int64_t length = random_.Integer(
        lengths, style_.is_full && !is_retrying_ ? Spread::kHighest : Spread::kEven);
    if (length < 1 || length > kMaxDrawnBytes - std::ssize(text_)) return false;
    const std::string word = random_.Word(field.alphabet, length, spread);
    absl::StrAppend(&text_, word, " ");
    return !field.is_distinct || words_[index].insert(word).second;
  }

  Interval RangeOf(int index, Position position) const {
    const Field& field = shape_.fields[index];
    Interval range = field.RangeIn(values_);
    if (field.is_below_position) range.high = std::min(range.high, position.index + 1);
    if (!field.is_count && field.kind != Field::Kind::kWord) return range;
    for (const Part& part : shape_.parts) {
      if (!part.edges || !part.count) continue;
      if (part.edges->vertex_count >= index || part.count->field != index) continue;
      const int64_t vertices =
          std::clamp<int64_t>(values_[part.edges->vertex_count], 0, kLargestDrawnSize);
      if (part.edges->is_connected) range.low = std::max(range.low, vertices - 1);
      if (part.edges->is_simple) range.high = std::min(range.high, vertices * (vertices - 1) / 2);
    }
    range.high = std::min(range.high, std::max(range.low, style_.size));
    return range;
  }

  const Shape& shape_;
  const DrawStyle& style_;
  ValueDrawer random_;
  FieldValues values_;
  // These three are by field.
  std::vector<Spread> spreads_;
  std::vector<std::vector<int64_t>> columns_;
  std::map<int, std::unordered_set<std::string>> words_;
  bool is_retrying_ = false;
  std::string text_;
};

}  // namespace

std::optional<std::string> DrawInput(const Shape& shape, const DrawStyle& style) {
  return InputDrawer(shape, style).Draw();
}

}  // namespace assay
