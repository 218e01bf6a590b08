#include "server/inputs/learn_shape.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/inputs/draw_input.h"
#include "server/inputs/traits.h"

namespace assay {

namespace {

// Reads as a setter's validator would, and keeps the first complaint.
class Checker {
 public:
  Checker(const std::string& text, bool explains) : stream_(text), explains_(explains) {}

  int64_t Int(const std::string& name, int64_t low, int64_t high) {
    int64_t value = low;
    Require(static_cast<bool>(stream_ >> value), "a number is missing");
    Require(value >= low && value <= high,
            absl::StrCat(name, " is outside [", low, ", ", high, "]"));
    return complaint_ ? low : value;
  }
  std::string Word() {
    std::string word;
    Require(static_cast<bool>(stream_ >> word), "a word is missing");
    return word;
  }
  void Require(bool holds, const std::string& complaint) {
    if (!holds && !complaint_) complaint_ = explains_ ? complaint : "no";
  }
  bool ok() const { return !complaint_; }
  std::optional<std::string> End() {
    std::string more;
    Require(!(stream_ >> more), "there is more");
    return complaint_;
  }

 private:
  std::istringstream stream_;
  bool explains_;
  std::optional<std::string> complaint_;
};

class LearnShapeTest : public testing::Test {
 protected:
  // Learns from the examples, and returns the largest input that it then draws.
  std::string Learn(const std::vector<std::string>& examples,
                    const std::function<void(Checker&)>& read, bool explains = true) {
    const auto validate =
        [&](const std::string& text) -> absl::StatusOr<std::optional<std::string>> {
      Checker checker(text, explains);
      read(checker);
      return checker.End();
    };
    for (const std::string& example : examples)
      EXPECT_EQ(*validate(example), std::nullopt) << example;
    shape_ = LearnShape(examples, validate).value_or(Shape());
    std::set<std::string> valid;
    int invalid = 0;
    for (uint64_t seed = 0; seed < 100; ++seed) {
      const std::optional<std::string> input =
          DrawInput(shape_, {.seed = seed, .size = 30, .cases = 3});
      if (input && !*validate(*input)) {
        valid.insert(*input);
      } else {
        ++invalid;
      }
    }
    EXPECT_LE(invalid, 10);
    EXPECT_GE(valid.size(), 30);
    std::string largest =
        DrawInput(shape_, {.size = kLargestDrawnSize, .is_full = true, .spread = Spread::kEven})
            .value_or("");
    EXPECT_EQ(*validate(largest), std::nullopt);
    return largest;
  }

  Shape shape_;
};

TEST_F(LearnShapeTest, FindsBoundsThatNoExampleComesNear) {
  for (const bool explains : {true, false}) {
    const auto read = [](Checker& in) {
      const int64_t n = in.Int("n", 1, 2000);
      in.Int("k", 1, n);
      for (int i = 0; i < n; ++i) in.Int("a", -7'000'000'000, 12'345);
    };
    EXPECT_THAT(Learn({"3 2\n15 -1 40\n", "4 4\n9 9 70 2\n", "1 1\n77\n"}, read, explains),
                testing::StartsWith("2000 "));
    EXPECT_EQ(shape_.fields[2].bounds.low, -7'000'000'000);
    EXPECT_EQ(shape_.fields[2].bounds.high, 12'345);
  }
}

TEST_F(LearnShapeTest, WhatTheValidatorDoesNotBoundStaysAsInTheExamples) {
  const auto read = [](Checker& in) {
    for (int64_t n = in.Int("n", 1, INT64_MAX); n > 0 && in.ok(); --n) in.Word();
  };
  EXPECT_THAT(Learn({"3\n15 91 40\n", "5\n9 9 70 2 8\n"}, read), testing::StartsWith("5\n"));
  EXPECT_EQ(shape_.fields[1].bounds.high, 91);
  EXPECT_EQ(shape_.fields[1].bounds.low, 2);
}

TEST_F(LearnShapeTest, TheEndOfAnIntegerTypeIsABoundOnlyIfItIsNamed) {
  const auto read = [](Checker& in) {
    in.Int("n", 1, 9);
    in.Int("x", INT32_MIN, INT32_MAX);
  };
  Learn({"3 15\n", "5 70\n"}, read, /*explains=*/false);
  EXPECT_EQ(shape_.fields[1].bounds.high, 70);
  Learn({"3 15\n", "5 70\n"}, read, /*explains=*/true);
  EXPECT_EQ(shape_.fields[1].bounds.high, INT32_MAX);
}

TEST_F(LearnShapeTest, ANegativeNumberCountsNoVertices) {
  const auto read = [](Checker& in) {
    const int64_t n = in.Int("n", 1, 50);
    const int64_t most = in.Int("r", -9, 9);
    for (int i = 0; i < 2 * n; ++i) in.Int("x", -99, i % 2 == 0 ? most : 99);
  };
  EXPECT_THAT(Learn({"2 -3\n-5 1\n-7 2\n"}, read), testing::StartsWith("50 "));
}

TEST_F(LearnShapeTest, KeepsATreeATreeAndAPermutationOne) {
  const auto read = [](Checker& in) {
    const int64_t n = in.Int("n", 2, 500);
    std::set<int64_t> labels;
    for (int i = 0; i < n; ++i) in.Require(labels.insert(in.Int("p", 1, n)).second, "a repeat");
    std::vector<int64_t> part(n + 1);
    std::iota(part.begin(), part.end(), 0);
    for (int i = 1; i < n; ++i) {
      const int64_t u = part[in.Int("u", 1, n)];
      const int64_t v = part[in.Int("v", 1, n)];
      in.Require(u != v, "a cycle");
      std::ranges::replace(part, u, v);
    }
  };
  EXPECT_THAT(Learn({"3\n2 3 1\n1 2\n3 2\n", "5\n5 1 2 4 3\n4 1\n1 2\n5 1\n3 2\n"}, read),
              testing::StartsWith("500\n"));
}

TEST_F(LearnShapeTest, FollowsCasesWordsAndKindsOfQuery) {
  const auto read = [](Checker& in) {
    for (int64_t cases = in.Int("t", 1, 10); cases > 0; --cases) {
      const int64_t n = in.Int("n", 1, 300);
      const int64_t queries = in.Int("q", 1, 100);
      in.Require(std::ssize(in.Word()) == n, "the word's length");
      for (int i = 0; i < queries; ++i) {
        const bool has_range = in.Word() == "ask";
        const int64_t left = in.Int("l", 1, n);
        if (has_range) in.Int("r", left, n);
      }
    }
  };
  const std::string largest = Learn(
      {"2\n3 2\nabb\nask 1 3\nset 2\n2 1\nba\nask 2 2\n", "1\n5 3\naabab\nset 5\nask 2 4\nset 1\n"},
      read);
  EXPECT_THAT(largest, testing::StartsWith("1\n300 100\n"));
  EXPECT_THAT(TraitsOf(shape_, largest),
              testing::Contains("value 1 of line 1 of a case at its upper bound"));
  EXPECT_THAT(TraitsOf(shape_, "1\n1 1\na\nset 1\n"),
              testing::Contains("every value at its lower bound"));
  EXPECT_THAT(TraitsOf(shape_, "7 7 7\n"), testing::IsEmpty());
}

TEST_F(LearnShapeTest, KeepsTheLineThatEndsTheInput) {
  const auto read = [](Checker& in) {
    for (int lines = 0; in.Int("a", 0, 1000) > 0; ++lines) {
      in.Int("b", 1, 1000);
      in.Require(lines < 50, "too many lines");
    }
  };
  EXPECT_THAT(Learn({"5 7\n9 2\n0\n", "31 4\n0\n", "1 1\n8 80\n6 3\n0\n"}, read),
              testing::EndsWith("\n0\n"));
}

TEST(ValueDrawer, StaysInRangeAndDistinct) {
  ValueDrawer random(1);
  for (int round = 0; round < 2000; ++round) {
    const int64_t reach = kLargestInteger >> random.Between(0, 62);
    const int64_t low = random.Between(-reach, reach);
    const Interval range = {.low = low, .high = random.Between(low, reach)};
    const int64_t count = random.Between(1, std::min<int64_t>(20, range.high - low + 1));
    const Spread spread = random.AnySpread();
    std::vector<int64_t> values = random.DistinctIntegers(range, spread, count);
    EXPECT_EQ(std::set(values.begin(), values.end()).size(), count);
    values.push_back(random.Integer(range, spread, {.index = random.Between(0, 29), .count = 30}));
    for (const int64_t value : values)
      ASSERT_TRUE(value >= range.low && value <= range.high) << round;
  }
}

}  // namespace

}  // namespace assay
