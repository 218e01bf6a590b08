#include "server/harden/cover.h"

#include <random>
#include <set>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {

namespace {

TEST(ChooseCover, PrefersTheWiderAndThenTheCheaperWithinTheLimits) {
  const std::vector<CoverChoice> choices = {{.covers = {"a"}, .cost = 1},
                                            {.covers = {"a", "b"}, .cost = 9},
                                            {.covers = {"c"}, .cost = 5},
                                            {.covers = {"c"}, .cost = 2}};
  EXPECT_THAT(ChooseCover(choices, 9, 99), testing::ElementsAre(1, 3));
  EXPECT_THAT(ChooseCover(choices, 1, 99), testing::ElementsAre(1));
  EXPECT_THAT(ChooseCover(choices, 9, 8), testing::ElementsAre(0, 3));
}

TEST(ChooseCover, CoversAllAndEachChoiceAddsSomething) {
  for (int seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    std::vector<CoverChoice> choices(random() % 12);
    std::set<std::string> all;
    for (CoverChoice& choice : choices) {
      for (size_t i = random() % 5; i > 0; --i) choice.covers.insert(std::to_string(random() % 15));
      all.insert(choice.covers.begin(), choice.covers.end());
    }
    std::set<std::string> covered;
    for (const size_t i : ChooseCover(choices, 99, 0)) {
      const size_t before = covered.size();
      covered.insert(choices[i].covers.begin(), choices[i].covers.end());
      EXPECT_GT(covered.size(), before);
    }
    EXPECT_EQ(covered, all) << seed;
  }
}

}  // namespace

}  // namespace assay
