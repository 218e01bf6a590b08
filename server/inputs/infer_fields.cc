#include "server/inputs/infer_fields.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

namespace assay {

namespace {

constexpr size_t kMostExamples = 200;
constexpr size_t kMostChoices = 6;

using Occurrences = std::span<const Occurrence>;

// The rows or blocks of a repeated field.
std::vector<Occurrences> SplitIntoRuns(Occurrences all) {
  std::vector<Occurrences> runs;
  for (size_t start = 0, end = 1; end <= all.size(); ++end) {
    if (end < all.size() && all[end].token.index > all[end - 1].token.index) continue;
    runs.push_back(all.subspan(start, end - start));
    start = end;
  }
  return runs;
}

// The least and the most by which the field exceeds another.
Interval DifferencesFrom(int other, const Field& field, Occurrences all) {
  Interval differences = {.low = INT64_MAX, .high = INT64_MIN};
  for (const Occurrence& each : all) {
    const int64_t difference = MeasureOf(field, each.token.text) - each.values_before[other];
    differences = {.low = std::min(differences.low, difference),
                   .high = std::max(differences.high, difference)};
  }
  return differences;
}

// The integer fields that can bound this one: those that stand alone before it, and those of its
// line.
std::vector<int> FieldsBefore(const Shape& shape, int field) {
  std::vector<int> before;
  for (int other = shape.cases == Shape::Cases::kOne ? 0 : 1; other < field; ++other) {
    if (!shape.fields[other].is_repeated) before.push_back(other);
  }
  for (const Part& part : shape.parts) {
    for (const LineShape& line : part.kinds) {
      const auto own = std::ranges::find(line.fields, field);
      if (part.count && own != line.fields.end())
        before.insert(before.end(), line.fields.begin(), own);
    }
  }
  std::erase_if(before,
                [&](int other) { return shape.fields[other].kind != Field::Kind::kInteger; });
  return before;
}

void InferKind(Occurrences all, const std::vector<int>& before, Field& field) {
  std::set<std::string_view> tokens;
  std::set<char> letters;
  for (const Occurrence& each : all) {
    tokens.insert(each.token.text);
    letters.insert(each.token.text.begin(), each.token.text.end());
    if (field.examples.size() < kMostExamples) field.examples.emplace_back(each.token.text);
  }
  field.alphabet.assign(letters.begin(), letters.end());
  const bool are_integers = std::ranges::all_of(tokens, [](std::string_view token) {
    return absl::StrCat(IntegerIn(token).value_or(0)) == token;
  });
  const bool are_reals =
      letters.contains('.') && letters.lower_bound('0') != letters.upper_bound('9');
  const auto has_length = [&](size_t length) {
    return [=](std::string_view token) { return token.size() == length; };
  };
  const bool lengths_vary = !std::ranges::all_of(tokens, has_length(tokens.begin()->size()));

  field.kind = Field::Kind::kWord;
  const bool is_counted = !field.is_count && (lengths_vary || !are_integers) &&
                          std::ranges::any_of(before, [&](int other) {
                            const Interval differences = DifferencesFrom(other, field, all);
                            return differences.low == 0 && differences.high == 0;
                          });
  if (is_counted) return;
  if (are_integers || field.is_count) {
    field.kind = Field::Kind::kInteger;
  } else if (are_reals || (tokens.size() <= kMostChoices && all.size() >= 3 * tokens.size())) {
    field.kind = Field::Kind::kChoice;
  }
}

void InferRange(Occurrences all, int index, Shape& shape) {
  Field& field = shape.fields[index];
  field.seen = {.low = INT64_MAX, .high = INT64_MIN};
  int64_t divisor = 0;
  for (const Occurrence& each : all) {
    const int64_t measure = MeasureOf(field, each.token.text);
    field.seen = {.low = std::min(field.seen.low, measure),
                  .high = std::max(field.seen.high, measure)};
    divisor = std::gcd(divisor, measure);
  }
  field.bounds = field.seen;
  constexpr size_t kTooManyForChance = 6;
  if (all.size() >= kTooManyForChance && field.seen.low < field.seen.high) field.step = divisor;
  for (const int other : FieldsBefore(shape, index)) {
    const Interval differences = DifferencesFrom(other, field, all);
    if (field.kind == Field::Kind::kWord) {
      if (differences.low != 0 || differences.high != 0) continue;
      shape.fields[other].is_count = true;
      field.bounds = {.low = 1, .high = kLargestInteger};
    }
    if (differences.low >= 0)
      field.at_least.push_back({.field = other, .offset = std::min<int64_t>(differences.low, 1)});
    if (differences.high <= 1)
      field.at_most.push_back({.field = other, .offset = std::max<int64_t>(differences.high, -1)});
  }
}

void InferOrder(Occurrences all, Field& field) {
  field.is_distinct = true;
  field.is_sorted = field.is_below_position = field.kind == Field::Kind::kInteger;
  const auto value = [&](const Occurrence& each) { return MeasureOf(field, each.token.text); };
  for (const Occurrences run : SplitIntoRuns(all)) {
    std::set<std::string_view> tokens;
    for (const Occurrence& each : run) {
      field.is_distinct &= tokens.insert(each.token.text).second;
      field.is_below_position &= std::cmp_less_equal(value(each), each.token.index + 1);
    }
    field.is_sorted &= std::ranges::is_sorted(run, {}, value);
  }
}

// Clears what does not hold of one block of edges.
void CheckEdges(Occurrences from, Occurrences to, Part::Edges& edges) {
  const int64_t vertices = from.front().values_before[edges.vertex_count];
  edges.is_connected &= vertices >= 1 && vertices <= std::ssize(from) + 1;
  std::vector<int64_t> leader(edges.is_connected ? vertices : 0);
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](int64_t vertex) {
    while (leader[vertex] != vertex) vertex = leader[vertex] = leader[leader[vertex]];
    return vertex;
  };
  std::set<std::pair<int64_t, int64_t>> pairs;
  for (size_t i = 0; i < from.size(); ++i) {
    const int64_t u = IntegerIn(from[i].token.text).value_or(0) - edges.base;
    const int64_t v = IntegerIn(to[i].token.text).value_or(0) - edges.base;
    if (std::min(u, v) < 0 || std::max(u, v) >= vertices) {
      edges.is_connected = edges.is_simple = false;
      return;
    }
    edges.is_simple &= u != v && pairs.insert(std::minmax(u, v)).second;
    if (edges.is_connected) leader[find(u)] = find(v);
  }
  for (int64_t vertex = 1; vertex < std::ssize(leader); ++vertex)
    edges.is_connected &= find(vertex) == find(0);
}

void InferBlock(const std::vector<std::vector<Occurrence>>& occurrences,
                const std::vector<Field>& fields, Part& part) {
  const std::vector<int>& columns = part.kinds.front().fields;
  if (!part.count || part.kinds.size() > 1 || columns.size() < 2) return;
  const Field& first = fields[columns[0]];
  const Field& second = fields[columns[1]];
  if (first.kind != Field::Kind::kInteger || second.kind != Field::Kind::kInteger) return;
  const std::vector<Occurrences> from = SplitIntoRuns(occurrences[columns[0]]);
  const std::vector<Occurrences> to = SplitIntoRuns(occurrences[columns[1]]);
  part.has_distinct_lines = true;
  for (size_t run = 0; run < from.size(); ++run) {
    std::set<std::pair<std::string_view, std::string_view>> pairs;
    for (size_t i = 0; i < from[run].size(); ++i)
      part.has_distinct_lines &=
          pairs.emplace(from[run][i].token.text, to[run][i].token.text).second;
  }
  for (const Link& link : first.at_most) {
    Part::Edges edges = {.vertex_count = link.field,
                         .base = std::min(first.seen.low, second.seen.low) == 0 ? 0 : 1,
                         .is_connected = true,
                         .is_simple = true};
    for (size_t run = 0; run < from.size(); ++run) CheckEdges(from[run], to[run], edges);
    if (edges.is_connected || (edges.is_simple && !part.edges)) part.edges = edges;
    if (edges.is_connected) return;
  }
}

}  // namespace

std::vector<std::vector<Occurrence>> FindOccurrences(const Shape& shape,
                                                     std::span<const Lines> examples) {
  std::vector<std::vector<Occurrence>> occurrences(shape.fields.size());
  for (size_t i = 0; i < examples.size(); ++i) {
    const auto note = [&](const ShapeReader::Token& token, const FieldValues& values) {
      occurrences[token.field].push_back({.example = i, .token = token, .values_before = values});
    };
    ShapeReader(shape, examples[i], note).ReadAll();
  }
  return occurrences;
}

int64_t MeasureOf(const Field& field, std::string_view token) {
  return field.kind == Field::Kind::kInteger ? IntegerIn(token).value_or(0) : std::ssize(token);
}

void InferFields(std::span<const Lines> examples, Shape& shape) {
  const std::vector<std::vector<Occurrence>> occurrences = FindOccurrences(shape, examples);
  for (int i = 0; i < std::ssize(shape.fields); ++i) {
    Field& field = shape.fields[i];
    // Cases that go on until the end have no token that counts them.
    if (occurrences[i].empty()) {
      field.seen = field.bounds = {.low = 1, .high = 1};
      continue;
    }
    InferKind(occurrences[i], FieldsBefore(shape, i), field);
    if (field.kind == Field::Kind::kChoice) continue;
    InferRange(occurrences[i], i, shape);
    if (field.is_repeated) InferOrder(occurrences[i], field);
  }
  for (Part& part : shape.parts) InferBlock(occurrences, shape.fields, part);
}

}  // namespace assay
