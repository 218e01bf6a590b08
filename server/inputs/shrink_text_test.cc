#include "server/inputs/shrink_text.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"

namespace assay {

namespace {

using Numbers = std::vector<int64_t>;

Numbers Parse(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<int64_t>(stream), std::istream_iterator<int64_t>()};
}

std::string ShrunkText(std::string text, const std::function<Outcome(const std::string&)>& judge) {
  EXPECT_EQ(judge(text), Outcome::kFails);
  const absl::Status status = ShrinkText(text, [&](const std::string& candidate) {
    const Outcome outcome = judge(candidate);
    if (outcome == Outcome::kFails) text = candidate;
    return outcome;
  });
  EXPECT_TRUE(status.ok());
  return text;
}

Outcome TrialOutcome(bool is_valid, bool fails) {
  if (!is_valid) return Outcome::kInvalid;
  return fails ? Outcome::kFails : Outcome::kPasses;
}

TEST(ShrinkText, KeepsOnlyTheFailingItemsWhereverTheyAre) {
  const auto judge = [](const std::string& text) {
    const Numbers numbers = Parse(text);
    const bool is_valid = !numbers.empty() && numbers[0] + 1 == std::ssize(numbers);
    const auto has = [&](int64_t number) {
      return std::count(numbers.begin() + 1, numbers.end(), number) > 0;
    };
    return TrialOutcome(is_valid, is_valid && has(7777) && has(8888));
  };
  for (int seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    Numbers items(2 + (random() % 100));
    for (int64_t& item : items) item = static_cast<int64_t>(random() % 1000);
    items[0] = 7777;
    items[1] = 8888;
    std::ranges::shuffle(items, random);
    const std::string text =
        absl::StrCat(items.size(), "\n", absl::StrJoin(items, seed % 2 == 0 ? " " : "\n"), "\n");
    EXPECT_EQ(ShrunkText(text, judge).size(), std::string("2\n7777 8888\n").size()) << seed;
  }
}

TEST(ShrinkText, CutsRowsAndColumnsOfAGrid) {
  const auto judge = [](const std::string& text) {
    const Numbers size = Parse(text);
    const std::vector<std::string> lines = absl::StrSplit(text, '\n', absl::SkipEmpty());
    const bool is_valid = size.size() == 2 && std::ssize(lines) == size[0] + 1 &&
                          std::all_of(lines.begin() + 1, lines.end(),
                                      [&](auto& line) { return std::ssize(line) == size[1]; });
    return TrialOutcome(is_valid, absl::StrContains(text, "#"));
  };
  EXPECT_EQ(ShrunkText("4 5\n.....\n.....\n...#.\n.....\n", judge), "1 1\n#\n");
}

TEST(ShrinkText, FoldsTheEndsOfEdgesIntoFewerNodes) {
  const auto judge = [](const std::string& text) {
    const Numbers numbers = Parse(text);
    const auto is_node = [&](int64_t node) { return node >= 1 && node <= numbers[0]; };
    const bool is_valid = numbers.size() >= 2 && std::ssize(numbers) == 2 + (2 * numbers[1]) &&
                          std::all_of(numbers.begin() + 2, numbers.end(), is_node);
    bool has_loop = false;
    for (size_t i = 2; i + 1 < numbers.size(); i += 2) has_loop |= numbers[i] == numbers[i + 1];
    return TrialOutcome(is_valid, has_loop);
  };
  EXPECT_EQ(ShrunkText("900 3\n5 800\n777 777\n900 1\n", judge), "1 1\n1 1\n");
}

TEST(ShrinkText, DropsWholeTestCases) {
  const auto judge = [](const std::string& text) {
    const Numbers numbers = Parse(text);
    size_t next = 1;
    int64_t cases = 0;
    for (; next < numbers.size(); ++cases) next += 1 + numbers[next];
    return TrialOutcome(next == numbers.size() && cases == numbers[0],
                        absl::StrContains(text, "55"));
  };
  EXPECT_EQ(ShrunkText("3\n2\n8\n9\n3\n7\n55\n6\n1\n4\n", judge), "1\n1\n55\n");
}

TEST(ShrinkText, KeepsTheLineThatEndsTheInput) {
  const auto judge = [](const std::string& text) {
    return TrialOutcome(text.ends_with("\n0 0\n"), absl::StrContains(text, "9 9\n"));
  };
  EXPECT_EQ(ShrunkText("1 2\n3 4\n9 9\n5 6\n7 8\n0 0\n", judge), "9 9\n0 0\n");
}

// The degrees of a tree on vertices 1 to n, or nothing if the text is none.
Numbers DegreesOfTree(const Numbers& numbers) {
  if (numbers.empty() || std::ssize(numbers) != (2 * numbers[0]) - 1) return {};
  Numbers degrees(numbers[0]);
  Numbers part(numbers[0]);
  std::iota(part.begin(), part.end(), 0);
  for (size_t i = 1; i < numbers.size(); i += 2) {
    const int64_t u = numbers[i] - 1;
    const int64_t v = numbers[i + 1] - 1;
    if (std::min(u, v) < 0 || std::max(u, v) >= numbers[0] || part[u] == part[v]) return {};
    std::ranges::replace(part, int64_t{part[u]}, int64_t{part[v]});
    ++degrees[u];
    ++degrees[v];
  }
  return degrees;
}

TEST(ShrinkText, DropsVerticesOfATreeWithShuffledLabels) {
  const auto judge = [](const std::string& text) {
    const Numbers degrees = DegreesOfTree(Parse(text));
    return TrialOutcome(!degrees.empty(),
                        std::ranges::any_of(degrees, [](int64_t degree) { return degree >= 3; }));
  };
  for (int seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    Numbers labels(60);
    std::iota(labels.begin(), labels.end(), 1);
    std::ranges::shuffle(labels, random);
    std::string text = "60\n";
    for (size_t i = 1; i < labels.size(); ++i)
      absl::StrAppend(&text, labels[random() % i], " ", labels[i], "\n");
    EXPECT_EQ(Parse(ShrunkText(text, judge)).front(), 4) << seed;
  }
}

}  // namespace

}  // namespace assay
