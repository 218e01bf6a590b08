#include "server/inputs/cuts.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace assay {
namespace {

constexpr size_t kMostHeadings = 24;
constexpr size_t kWidestHeading = 6;

// 0 for anything but a positive integer.
size_t CountIn(std::string_view token) {
  uint32_t count = 0;
  return absl::SimpleAtoi(token, &count) ? count : 0;
}

// Lines that may hold counts: the first ones, and those where the shape of the text changes.
std::vector<size_t> FindHeadings(const Lines& lines) {
  std::vector<size_t> headings;
  for (size_t i = 0; i < lines.size() && headings.size() < kMostHeadings; ++i) {
    const bool stands_out = i < 3 || lines[i].size() != lines[i - 1].size();
    if (stands_out && lines[i].size() <= kWidestHeading) headings.push_back(i);
  }
  return headings;
}

std::vector<size_t> EvenStarts(size_t first, size_t count, size_t height) {
  std::vector<size_t> starts(count + 1);
  for (size_t i = 0; i <= count; ++i) starts[i] = first + (i * height);
  return starts;
}

// Test cases that fill the rest of the text, each as long as one of its first numbers says.
std::vector<size_t> CaseStarts(const Lines& lines, size_t first, size_t count, size_t token,
                               size_t extra_lines) {
  std::vector<size_t> starts = {first};
  while (starts.size() <= count && starts.back() < lines.size()) {
    const auto& heading = lines[starts.back()];
    if (token >= heading.size()) return {};
    starts.push_back(starts.back() + CountIn(heading[token]) + extra_lines);
  }
  return starts.size() > count && starts.back() == lines.size() ? starts : std::vector<size_t>();
}

// The ways in which `count` items could be lines below a heading.
std::vector<std::vector<size_t>> GuessStarts(const Lines& lines, size_t heading, size_t count) {
  const size_t below = lines.size() - heading - 1;
  if (count > below + 1) return {};
  std::vector<std::vector<size_t>> ways;
  const auto add = [&](std::vector<size_t> starts) {
    const bool fits = !starts.empty() && starts.front() > heading && starts.back() <= lines.size();
    if (fits && std::ranges::count(ways, starts) == 0) ways.push_back(std::move(starts));
  };
  if (below >= count && below % count == 0) add(EvenStarts(heading + 1, count, below / count));
  for (size_t token = 0; token < 3; ++token) {
    for (size_t extra = 0; extra < 4; ++extra)
      add(CaseStarts(lines, heading + 1, count, token, extra));
  }
  // A block may follow a few other lines, or another count's block, or end the text.
  std::set<size_t> firsts = {heading + 1, heading + 2, heading + 3, lines.size() - count};
  for (const std::string_view other : lines[heading]) {
    firsts.insert({heading + CountIn(other), heading + CountIn(other) + 1});
  }
  for (const size_t first : firsts) {
    add(EvenStarts(first, count, 1));
    // A tree has a line for every node but the first.
    std::vector<size_t> edges = EvenStarts(first, count - 1, 1);
    edges.insert(edges.begin(), first);
    add(std::move(edges));
  }
  return ways;
}

void AddCounted(const Lines& lines, Place counter, std::vector<Items>& guesses) {
  const size_t count = CountIn(lines[counter.line][counter.token]);
  if (count < 2) return;
  bool as_tokens = false;
  bool as_characters = false;
  for (const auto& line : std::span(lines).subspan(counter.line + 1)) {
    as_tokens |= line.size() == count;
    as_characters |= std::ranges::count(line, count, &std::string_view::size) > 0;
  }
  std::vector<std::vector<size_t>> ways = GuessStarts(lines, counter.line, count);
  ways.emplace_back();
  for (const std::vector<size_t>& starts : ways) {
    Items items = {
        .count = count, .counter = counter, .starts = starts, .first_line = counter.line + 1};
    if (as_tokens) guesses.emplace_back(items).are_tokens = true;
    if (as_characters) guesses.emplace_back(items).are_characters = true;
    // With nothing to cut out, it may still be how high other numbers go.
    if (!starts.empty() || count <= 1'000'000) guesses.push_back(std::move(items));
  }
}

void AppendToken(std::string_view token, const Items& items, const std::vector<bool>& kept,
                 size_t kept_count, std::string& text) {
  const size_t number = items.are_referred_to ? CountIn(token) : 0;
  if (items.are_characters && token.size() == items.count) {
    for (size_t i = 0; i < token.size(); ++i) text.append(kept[i] ? 1 : 0, token[i]);
  } else if (number >= kept_count && number > 1 && number <= items.count) {
    absl::StrAppend(&text, ((number - 1) % kept_count) + 1);
  } else {
    text += token;
  }
}

}  // namespace

std::vector<Items> GuessItems(const Lines& lines) {
  std::vector<Items> guesses;
  for (const size_t line : FindHeadings(lines)) {
    for (size_t token = 0; token < lines[line].size(); ++token) {
      AddCounted(lines, {.line = line, .token = token}, guesses);
    }
  }
  // Some inputs have no counts, and simply end.
  guesses.push_back({.count = lines.size(), .starts = EvenStarts(0, lines.size(), 1)});
  std::set<size_t> widths;
  std::set<size_t> lengths;
  for (const auto& line : std::span(lines).first(std::min(lines.size(), kMostHeadings))) {
    widths.insert(line.size());
    if (!line.empty()) lengths.insert(std::ranges::max(line, {}, &std::string_view::size).size());
  }
  for (const size_t width : widths) guesses.push_back({.count = width, .are_tokens = true});
  for (const size_t length : lengths) guesses.push_back({.count = length, .are_characters = true});
  std::erase_if(guesses, [](const Items& items) { return items.count < 2; });
  return guesses;
}

std::string Cut(const Lines& lines, const Items& items, const std::vector<bool>& kept) {
  const size_t kept_count = std::ranges::count(kept, true);
  std::vector<bool> is_gone(lines.size());
  for (size_t item = 0; item + 1 < items.starts.size(); ++item) {
    for (size_t i = items.starts[item]; i < items.starts[item + 1]; ++i) is_gone[i] = !kept[item];
  }
  std::string text;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (is_gone[i]) continue;
    const bool is_later = i >= items.first_line;
    const bool has_items = is_later && items.are_tokens && lines[i].size() == items.count;
    std::string_view separator;
    for (size_t j = 0; j < lines[i].size(); ++j) {
      if (has_items && !kept[j]) continue;
      text += std::exchange(separator, " ");
      if (is_later) {
        AppendToken(lines[i][j], items, kept, kept_count, text);
      } else if (items.counter && items.counter->line == i && items.counter->token == j) {
        absl::StrAppend(&text, kept_count);
      } else {
        text += lines[i][j];
      }
    }
    text += '\n';
  }
  return text;
}

}  // namespace assay
