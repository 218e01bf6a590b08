#include "server/analysis/shrink_draws.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>

#include "gtest/gtest.h"
#include "server/task/task.h"

namespace assay {

namespace {

TEST(ShrinkDraws, DropsItemsFromAnywhereAndLowersTheRest) {
  // A count, and then that many pairs.
  const auto replay = [](Draws draws) {
    draws.resize(std::max<size_t>(draws.size(), 1));
    draws[0] = std::min<uint64_t>(draws[0], 300);
    draws.resize(1 + (2 * draws[0]));
    return draws;
  };
  for (int seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Draws best = replay({1 + (random() % 300)});
    for (size_t i = 1; i < best.size(); ++i) best[i] = random() % 500;
    best[2 + (2 * (random() % best[0]))] = 5000;
    const auto fails = [&](const Draws& draws) {
      bool found = false;
      for (size_t i = 2; i < draws.size(); i += 2) found |= draws[i] >= 1234;
      if (found) best = draws;
      return found;
    };
    ASSERT_TRUE(ShrinkDraws(best, {.replay = replay, .fails = fails}).ok());
    EXPECT_EQ(best, Draws({1, 0, 1234})) << seed;
  }
}

}  // namespace

}  // namespace assay
