#include "server/harden/mutations.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {

namespace {

using testing::Contains;
using testing::UnorderedElementsAre;

std::vector<std::string> MutantsOf(const std::string& source, Syntax syntax = Syntax::kLikeC) {
  std::vector<std::string> mutants;
  for (const Mutation& mutation : FindMutations(source, syntax, 1))
    mutants.push_back(mutation.ApplyTo(source));
  return mutants;
}

TEST(FindMutations, LeavesCommentsStringsAndTemplatesAlone) {
  EXPECT_THAT(
      MutantsOf(
          "#include <a>\n// a < b\nvector<pair<T, T>> v; /* 1 */ f(\"\\\" < 2\", '<', a < b);"),
      UnorderedElementsAre(testing::EndsWith("'<', a <= b);")));
  EXPECT_THAT(MutantsOf("x = a // b > c  # d < e", Syntax::kPython),
              UnorderedElementsAre("x = a // b >= c  # d < e"));
}

TEST(FindMutations, TellsComparisonsFromBrackets) {
  EXPECT_THAT(MutantsOf("a < b && c > d"),
              UnorderedElementsAre("a <= b && c > d", "a < b || c > d", "a < b && c >= d"));
}

TEST(FindMutations, NarrowsIntegersAndChangesConstants) {
  EXPECT_THAT(MutantsOf("vector<long long> a;"), UnorderedElementsAre("vector<int> a;"));
  EXPECT_THAT(MutantsOf("a[100'000], 2LL, 0.5, x1"),
              UnorderedElementsAre("a[10000], 2LL, 0.5, x1", "a[99999], 2LL, 0.5, x1",
                                   "a[100'000], 3LL, 0.5, x1", "a[100'000], 1LL, 0.5, x1"));
}

TEST(FindMutations, DisablesAConditionAndKeepsItsEffects) {
  EXPECT_THAT(MutantsOf("if (f(x)) y();"), Contains("if ((f(x)) && 1 < 0) y();"));
  EXPECT_EQ(FindMutations("\n\nif (x) y();", Syntax::kLikeC, 1).at(0).description,
            "3: the condition is never true");
}

TEST(FindMutations, KindsTakeTurns) {
  const std::vector<Mutation> mutations =
      FindMutations("f(1, 2, 3, 4, 5, 6, 7, a >= b)", Syntax::kLikeC, 1);
  EXPECT_EQ(mutations.at(0).replacement, ">");
}

}  // namespace

}  // namespace assay
