#include "server/inputs/shape.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace assay {

Interval Field::RangeIn(const FieldValues& values) const {
  Interval range = bounds;
  for (const Link& link : at_least) range.low = std::max(range.low, link.In(values));
  for (const Link& link : at_most) range.high = std::min(range.high, link.In(values));
  return range;
}

ShapeReader::ShapeReader(const Shape& shape, const Lines& lines, Visitor visit)
    : shape_(shape), rest_(lines), visit_(visit), values_(shape.fields.size()) {}

bool ShapeReader::ReadFirstCase() {
  if (!shape_.last_line.empty()) {
    if (rest_.empty() || !std::ranges::equal(rest_.back(), shape_.last_line)) return false;
    rest_ = rest_.first(rest_.size() - 1);
  }
  if (shape_.cases == Shape::Cases::kCounted) {
    if (rest_.empty() || rest_.front().size() != 1) return false;
    Take({.text = rest_.front().front()});
    rest_ = rest_.subspan(1);
  }
  return ReadCase();
}

bool ShapeReader::ReadAll() {
  if (!ReadFirstCase()) return false;
  int64_t cases = 1;
  for (; !rest_.empty() && shape_.cases != Shape::Cases::kOne; ++cases) {
    const size_t before = rest_.size();
    if (!ReadCase() || rest_.size() == before) return false;
  }
  return rest_.empty() && (shape_.cases != Shape::Cases::kCounted || cases == values_.front());
}

bool ShapeReader::ReadCase() {
  for (const Part& part : shape_.parts) {
    const int64_t count = part.count ? part.count->In(values_) : 1;
    if (count < 0 || count > std::ssize(rest_)) return false;
    for (int64_t i = 0; i < count; ++i) {
      if (!ReadLine(part, i)) return false;
    }
  }
  return true;
}

bool ShapeReader::ReadLine(const Part& part, size_t index) {
  std::span<const std::string_view> tokens = rest_.front();
  rest_ = rest_.subspan(1);
  const auto kind = std::ranges::find_if(part.kinds, [&](const LineShape& line) {
    return line.tag.empty() || (!tokens.empty() && tokens.front() == line.tag);
  });
  if (kind == part.kinds.end()) return false;
  if (!kind->tag.empty()) tokens = tokens.subspan(1);
  if (tokens.size() < kind->fields.size()) return false;
  for (const int field : kind->fields) {
    Take({.field = field, .text = tokens.front(), .index = index});
    tokens = tokens.subspan(1);
  }
  if (!kind->row) return tokens.empty();
  if (std::ssize(tokens) != kind->row->length.In(values_)) return false;
  for (size_t i = 0; i < tokens.size(); ++i)
    Take({.field = kind->row->field, .text = tokens[i], .index = i});
  return true;
}

void ShapeReader::Take(const Token& token) {
  visit_(token, values_);
  values_[token.field] = IntegerIn(token.text).value_or(0);
}

}  // namespace assay
