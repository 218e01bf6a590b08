#include "solvers/sdk/random.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "solvers/sdk/reader.h"

namespace assay::sdk {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Gt;
using testing::Lt;

TEST(RandomTest, IsSplitMix64) {
  Random random(1234567);
  EXPECT_EQ(static_cast<uint64_t>(random.Long(INT64_MIN, INT64_MAX)) ^ (uint64_t{1} << 63),
            6457827717110365317U);
}

TEST(RandomTest, CoversARangeEvenly) {
  Random random(1);
  std::array<int, 6> counts{};
  for (int i = 0; i < 60'000; ++i) ++counts.at(random.Int(-2, 3) + 2);
  EXPECT_THAT(counts, Each(AllOf(Gt(9'600), Lt(10'400))));
}

TEST(RandomTest, CountsGrowWithSize) {
  std::vector<int> largest;
  for (const int size : {1, 20, 100}) {
    Random random(1, size);
    largest.push_back(0);
    for (int i = 0; i < 20'000; ++i)
      largest.back() = std::max(largest.back(), random.Count(1, 1000));
  }
  EXPECT_THAT(largest, ElementsAre(1, 8, 1000));
}

TEST(RandomTest, ChanceTakesOverWhenAReplayRunsOut) {
  const Random::Draws draws = {99, 0};
  Random random(1);
  random.Replay(draws);
  EXPECT_THAT(random.Ints(3, 1, 9), ElementsAre(9, 1, Random(1).Int(1, 9)));
}

// Every one of `kinds` results should come about as often.
void ExpectUniform(size_t kinds, const std::function<std::vector<int>(Random&)>& draw) {
  Random random(5);
  std::map<std::vector<int>, int> counts;
  for (size_t i = 0; i < 1000 * kinds; ++i) ++counts[draw(random)];
  EXPECT_EQ(counts.size(), kinds);
  EXPECT_THAT(counts, Each(testing::Pair(testing::_, AllOf(Gt(850), Lt(1150)))));
}

TEST(RandomTest, ListsAreUniform) {
  ExpectUniform(6, [](Random& random) { return random.Permutation(3); });
  ExpectUniform(24, [](Random& random) { return random.DistinctInts(3, -1, 2); });
  ExpectUniform(6, [](Random& random) {
    std::vector<int> parts = random.Partition(8, 3, 2);
    EXPECT_EQ(std::reduce(parts.begin(), parts.end()), 8);
    return parts;
  });
  ExpectUniform(3, [](Random& random) { return random.Partition(2, 2, 0); });
  ExpectUniform(12, [](Random& random) {
    const Random::Edge edge = random.Graph(4, 1).front();
    return std::vector{edge[0], edge[1]};
  });
}

TEST(RandomTest, TakesTheWidestRangesAndRefusesTheImpossible) {
  Random random(1);
  EXPECT_EQ(random.DistinctLongs(2, INT64_MIN, INT64_MAX).size(), 2U);
  EXPECT_THAT(random.DistinctLongs(1, INT64_MAX, INT64_MAX), ElementsAre(INT64_MAX));
  EXPECT_EQ(random.Real(0.101, 0.119, 2).value, 0.11);
  EXPECT_DEATH(random.DistinctInts(3, 1, 2), "3 distinct values from 1 to 2");
  EXPECT_DEATH(random.Graph(3, 4), "4 edges on 3 vertices, where there can be 0 to 3");
  EXPECT_DEATH(random.ConnectedGraph(3, 1), "can be 2 to 3");
  EXPECT_DEATH(random.Partition(3, 2, 2), "split 3 into 2 parts of at least 2");
}

TEST(RandomTest, TreesHaveTheirShapes) {
  using enum Random::Shape;
  Random random(1);
  EXPECT_THAT(random.Parents(7, kPath), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(random.Parents(7, kStar), ElementsAre(1, 1, 1, 1, 1, 1));
  EXPECT_THAT(random.Parents(7, kBinary), ElementsAre(1, 1, 2, 2, 3, 3));
  EXPECT_THAT(random.Parents(7, kCaterpillar), ElementsAre(1, 1, 3, 3, 5, 5));
  EXPECT_THAT(random.Parents(7, kBroom), ElementsAre(1, 2, 3, 3, 3, 3));
  const auto depth = [&](Random::Shape shape) {
    std::vector<int> depths = {0, 0};
    for (const int parent : random.Parents(3000, shape)) depths.push_back(depths[parent] + 1);
    return std::ranges::max(depths);
  };
  EXPECT_THAT(depth(kShallow), Lt(30));
  EXPECT_THAT(depth(kDeep), AllOf(Gt(900), Lt(1100)));
}

TEST(RandomTest, TheReaderTakesEveryTreeAndGraph) {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const int n = random.Int(1, 12);
    const int m = random.Int(n - 1, n * (n - 1) / 2);
    Writer out;
    out.Lines(random.Tree(n));
    out.Lines(random.Graph(n, m));
    out.Lines(random.ConnectedGraph(n, m));
    const std::string text = out.Take();
    Reader in(text);
    in.Tree(n);
    in.Graph(n, m);
    in.Graph(n, m, {.connected = true});
    in.Finish();
    ASSERT_EQ(in.error(), "") << seed;
  }
}

TEST(RandomTest, ALowerCountGivesAPartOfWhatAHigherGives) {
  std::vector<int> longer = Random(3).Permutation(9);
  const int moved = longer.back();
  std::ranges::replace(longer, 9, moved);
  longer.pop_back();
  EXPECT_EQ(Random(3).Permutation(8), longer);
  std::vector<int> parents = Random(3).Parents(9, Random::Shape::kShallow);
  parents.pop_back();
  EXPECT_EQ(Random(3).Parents(8, Random::Shape::kShallow), parents);
}

}  // namespace
}  // namespace assay::sdk
