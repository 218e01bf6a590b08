#include "server/formats/kattis/flat_groups.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {

namespace {

// Such as "a:min=30[0 1]<2", where it requires the group at position 2.
std::string FlatText(const FlatGroups& flat) {
  return absl::StrJoin(flat.groups, " ", [](std::string* text, const FlatGroup& group) {
    const std::vector<std::string> modes = {"pass", "min", "sum"};
    absl::StrAppend(text, group.name, ":", modes[static_cast<int>(group.scores)], "=", group.worth,
                    "[", absl::StrJoin(group.tests, " "), "]");
    for (const size_t required : group.requirements) absl::StrAppend(text, "<", required);
  });
}

Group GroupOfTests(const std::string& name, Group::Scores scores, int first,
                   const std::vector<double>& points) {
  Group group = {.name = name, .scores = scores, .stop_at_failure = false};
  for (const double worth : points)
    group.members.push_back({.test = first++, .score_if_passed = worth});
  return group;
}

TEST(FlattenGroups, SplitsASumOfUnequalTestsAndRequiresAllOfIt) {
  Group root = {.members = {GroupOfTests("a", Group::Scores::kSum, 0, {5, 5, 20}),
                            GroupOfTests("b", Group::Scores::kMin, 3, {70, 70})},
                .accept_if_any = true,
                .stop_at_failure = false};
  root.members[1].requirements = {"a"};
  const FlatGroups flat = FlattenGroups(root, /*has_partial_tests=*/true);
  EXPECT_EQ(FlatText(flat),
            "a:sum=10[0 1] a:sum=20[2] a-passed:pass=0[0 1] a-passed:pass=0[2] b:min=70[3 4]<2<3");
  EXPECT_THAT(flat.inexact, testing::IsEmpty());
}

TEST(FlattenGroups, NamesWhatItCannotExpress) {
  const Group root = {.members = {GroupOfTests("best", Group::Scores::kMax, 0, {10, 10})}};
  EXPECT_THAT(FlattenGroups(root, /*has_partial_tests=*/false).inexact,
              testing::ElementsAre("best"));
  // One failure takes the whole score here.
  const Group strict = {.members = {GroupOfTests("all", Group::Scores::kSum, 0, {10, 10})}};
  EXPECT_THAT(FlattenGroups(strict, /*has_partial_tests=*/false).inexact,
              testing::ElementsAre("all"));
}

TEST(FlattenGroups, TestsWithoutAMaximumAreNotWorthless) {
  const Group root = {.members = {GroupOfTests("open", Group::Scores::kSum, 0, {0, 0})}};
  const FlatGroups flat = FlattenGroups(root, /*has_partial_tests=*/true, {0, 1});
  EXPECT_EQ(FlatText(flat), "open:sum=0[0 1]");
  EXPECT_TRUE(flat.groups.front().is_unbounded);
}

}  // namespace

}  // namespace assay
