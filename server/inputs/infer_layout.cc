#include "server/inputs/infer_layout.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace assay {

namespace {

constexpr size_t kMostParts = 8;
constexpr int kMostLayouts = 1000;
constexpr size_t kMostLoneFields = 8;
constexpr size_t kMostTags = 8;

// A line of an example, with the values that came before its part.
struct SeenLine {
  std::span<const std::string_view> tokens;
  const FieldValues* values;
};

int AddField(Shape& shape, std::string name, bool is_repeated) {
  shape.fields.push_back({.name = std::move(name), .is_repeated = is_repeated});
  return static_cast<int>(shape.fields.size()) - 1;
}

// The numbers that could say how long a later row or block is.
std::vector<Link> PossibleCounts(const Shape& shape, size_t known_fields) {
  std::vector<Link> counts;
  for (const int64_t offset : {0, -1, 1}) {
    for (size_t i = shape.cases == Shape::Cases::kOne ? 0 : 1; i < known_fields; ++i) {
      if (!shape.fields[i].is_repeated)
        counts.push_back({.field = static_cast<int>(i), .offset = offset});
    }
  }
  return counts;
}

// Adds the fields of such lines to the shape. `lines` is not empty.
std::optional<LineShape> InferLine(std::span<const SeenLine> lines, const std::string& name,
                                   bool is_repeated, Shape& shape) {
  LineShape line;
  const auto with_fields = [&](size_t count) {
    for (size_t i = 1; i <= count; ++i)
      line.fields.push_back(AddField(shape, absl::StrCat("value ", i, " of ", name), is_repeated));
    return line;
  };
  const auto with_row = [&](Link length) {
    if (length.field != Link::kNoField) shape.fields[length.field].is_count = true;
    line.row = {.field = AddField(shape, "the list in " + name, /*is_repeated=*/true),
                .length = length};
    return line;
  };
  const size_t width = lines.front().tokens.size();
  const bool is_even =
      std::ranges::all_of(lines, [&](auto& seen) { return seen.tokens.size() == width; });
  if (is_even && width < 3) return with_fields(width);
  for (const Link& count : PossibleCounts(shape, lines.front().values->size())) {
    if (std::ranges::all_of(
            lines, [&](auto& seen) { return count.In(*seen.values) == std::ssize(seen.tokens); }))
      return with_row(count);
  }
  if (is_even)
    return width <= kMostLoneFields ? with_fields(width)
                                    : with_row({.offset = static_cast<int64_t>(width)});
  // A line may count its own row.
  for (int before = 1; before <= 3; ++before) {
    for (int counter = 0; counter < before; ++counter) {
      const auto fits = [&](const SeenLine& seen) {
        return std::ssize(seen.tokens) >= before &&
               IntegerIn(seen.tokens[counter]) == std::ssize(seen.tokens) - before;
      };
      if (std::ranges::all_of(lines, fits))
        return with_row({.field = with_fields(before).fields[counter]});
    }
  }
  return std::nullopt;
}

// For lines such as "add 1 2" and "ask 3".
std::vector<LineShape> InferTaggedLines(std::span<const SeenLine> lines, const std::string& name,
                                        Shape& shape) {
  std::map<std::string_view, std::vector<SeenLine>> by_tag;
  for (const SeenLine& line : lines) {
    if (line.tokens.empty() || by_tag.size() > kMostTags) return {};
    by_tag[line.tokens.front()].push_back(
        {.tokens = line.tokens.subspan(1), .values = line.values});
  }
  std::vector<LineShape> kinds;
  for (const auto& [tag, tagged] : by_tag) {
    std::optional<LineShape> kind =
        InferLine(tagged, absl::StrCat(name, " after ", tag), /*is_repeated=*/true, shape);
    if (!kind) return {};
    kind->tag = tag;
    kinds.push_back(*std::move(kind));
  }
  return kinds;
}

// `readers` have read the first case so far. Without `count`, the part is one line.
std::optional<Shape> WithPart(Shape shape, std::span<const ShapeReader> readers,
                              std::optional<Link> count) {
  std::vector<SeenLine> lines;
  for (const ShapeReader& reader : readers) {
    const int64_t height = count ? count->In(reader.values()) : 1;
    if (height < 0 || height > std::ssize(reader.rest())) return std::nullopt;
    for (const Line& line : reader.rest().first(height))
      lines.push_back({.tokens = line, .values = &reader.values()});
  }
  if (lines.empty()) return std::nullopt;
  const auto earlier = std::ranges::count(shape.parts, count.has_value(),
                                          [](const Part& part) { return part.count.has_value(); });
  const std::string name = absl::StrCat(count ? "block " : "line ", earlier + 1,
                                        shape.cases == Shape::Cases::kOne ? "" : " of a case");
  Part part = {.count = count};
  if (std::optional<LineShape> line = InferLine(lines, name, count.has_value(), shape)) {
    part.kinds = {*std::move(line)};
  } else if (count) {
    part.kinds = InferTaggedLines(lines, name, shape);
  }
  if (part.kinds.empty()) return std::nullopt;
  if (count && count->field != Link::kNoField) shape.fields[count->field].is_count = true;
  shape.parts.push_back(std::move(part));
  return shape;
}

std::vector<Shape> WithOneMorePart(const Shape& shape, std::span<const Lines> examples) {
  std::vector<ShapeReader> readers;
  for (const Lines& example : examples) {
    if (!readers.emplace_back(shape, example, IgnoreToken).ReadFirstCase()) return {};
  }
  std::vector<std::optional<Link>> counts;
  std::ranges::copy(PossibleCounts(shape, shape.fields.size()), std::back_inserter(counts));
  counts.emplace_back();
  // Such as a board of 9 lines. With one example, anything would pass for that.
  const int64_t left = std::ssize(readers.front().rest());
  if (left > 3 && examples.size() > 2) counts.emplace_back(Link{.offset = left});
  std::vector<Shape> longer;
  for (const std::optional<Link>& count : counts) {
    if (std::optional<Shape> next = WithPart(shape, readers, count))
      longer.push_back(*std::move(next));
  }
  return longer;
}

// Breadth first, so that the fewest parts win.
std::optional<Shape> Complete(std::deque<Shape> unfinished, std::span<const Lines> examples) {
  for (int tried = 0; tried < kMostLayouts && !unfinished.empty(); ++tried) {
    for (Shape& shape : WithOneMorePart(unfinished.front(), examples)) {
      const auto fits = [&](const Lines& lines) {
        return ShapeReader(shape, lines, IgnoreToken).ReadAll();
      };
      if (std::ranges::all_of(examples, fits)) return std::move(shape);
      if (shape.parts.size() < kMostParts) unfinished.push_back(std::move(shape));
    }
    unfinished.pop_front();
  }
  return std::nullopt;
}

}  // namespace

std::optional<Shape> InferLayout(std::span<const Lines> examples) {
  if (examples.empty()) return std::nullopt;
  Shape many = {.fields = {{.name = "the number of cases", .is_count = true}},
                .cases = Shape::Cases::kCounted};
  if (std::optional<Shape> shape = Complete({Shape(), many}, examples)) return shape;
  // Inputs without counts come last, since much else would fit them by chance.
  many.cases = Shape::Cases::kUntilEnd;
  Shape ended = many;
  ended.last_line.assign(examples.front().back().begin(), examples.front().back().end());
  return Complete({ended, many}, examples);
}

}  // namespace assay
