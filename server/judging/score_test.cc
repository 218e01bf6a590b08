#include "server/judging/score.h"

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "server/testing/status_text.h"
#include "server/testing/tasks.h"

namespace assay {
namespace {

// Tests from `first` on, worth these points.
Group WithPoints(Group group, const std::vector<double>& points, int first = 0) {
  for (const double worth : points)
    group.members.push_back({.test = first++, .score_if_passed = worth});
  return group;
}

Task ScoredTask(Group root, double max_score) {
  Task task = MakeTask({});
  task.groups = std::move(root);
  task.description.mutable_scoring()->set_max_score(max_score);
  return task;
}

// `letters` has each test's verdict. The checker gives 0.5 points for "P". The result is such as
// "W 3 ran 01 blames 1", and then the named groups.
std::string ScoreText(const Task& task, const std::string& letters, bool wants_more = false) {
  std::string ran;
  const auto run = [&](int index) -> absl::StatusOr<v1::TestResult> {
    absl::StrAppend(&ran, index);
    v1::TestResult result;
    result.set_verdict(VerdictOfLetter(letters.at(index)));
    if (letters[index] == 'P') result.set_score(0.5);
    return result;
  };
  const absl::StatusOr<Score> score = ScoreTests(task, run, [&] { return wants_more; }, {});
  if (!score.ok()) return StatusText(score);
  std::string text = LetterOf(score->verdict);
  if (score->points) absl::StrAppend(&text, " ", *score->points);
  absl::StrAppend(&text, " ran ", ran);
  if (score->blamed) absl::StrAppend(&text, " blames ", *score->blamed);
  for (const v1::GroupResult& group : score->groups) {
    absl::StrAppend(&text, ", ", group.name(), " ", LetterOf(group.verdict()), " ", group.score());
  }
  return text;
}

TEST(ScoreTests, AppliesTheRulesOfOneGroup) {
  using enum Group::Scores;
  using enum Group::Verdicts;
  const Group worst = {.verdicts = kWorstError, .stop_at_failure = false};
  const Group any = {.accept_if_any = true, .stop_at_failure = false};
  const struct {
    Group rules;
    const char* letters;
    const char* expected;
  } rows[] = {
      {{}, "AAA", "A 9 ran 012"},
      {{}, "AWT", "W 0 ran 01 blames 1"},
      {{}, "APA", "P 7.5 ran 012 blames 1"},
      {{.scores = kMin}, "AAA", "P 1 ran 012"},
      {{.scores = kMax}, "AAA", "P 6 ran 012"},
      {{.scores = kMean}, "AAA", "P 3 ran 012"},
      {{.score_if_passed = 9, .scores = kAllOrNothing}, "AAA", "A 9 ran 012"},
      {{.score_if_passed = 9, .scores = kAllOrNothing}, "AAW", "W 0 ran 012 blames 2"},
      {{.stop_at_failure = false}, "WRA", "W 0 ran 012 blames 0"},
      {worst, "WOW", "O 0 ran 012 blames 1"},
      {worst, "OTW", "T 0 ran 012 blames 1"},
      {worst, "TWM", "M 0 ran 012 blames 2"},
      {worst, "MRT", "R 0 ran 012 blames 1"},
      {any, "TAW", "P 2 ran 012 blames 0"},
      {any, "TRW", "T 0 ran 012 blames 0"},
      {{.verdicts = kAlwaysAccept}, "ATA", "P 1 ran 01 blames 1"},
      {{.verdicts = kAlwaysAccept}, "TAA", "T 0 ran 0 blames 0"},
  };
  for (const auto& [rules, letters, expected] : rows) {
    EXPECT_EQ(ScoreText(ScoredTask(WithPoints(rules, {1, 2, 6}), 9), letters), expected) << letters;
  }
}

TEST(ScoreTests, GivesPointsOnlyIfTheProblemOrItsCheckerDoes) {
  const Task task = MakeTask({"", ""});
  EXPECT_EQ(ScoreText(task, "AA"), "A ran 01");
  EXPECT_EQ(ScoreText(task, "PA"), "P 0.5 ran 01 blames 0");
  EXPECT_EQ(ScoreText(task, "WR", true), "W ran 01 blames 0");
}

TEST(ScoreTests, FullPointsWithAFailedTestAreNotAccepted) {
  Task task = ScoredTask(WithPoints({.accept_if_any = true, .stop_at_failure = false}, {5, 0}), 5);
  EXPECT_EQ(ScoreText(task, "AW"), "P 5 ran 01 blames 1");
  task.groups.members[1].score_if_failed = -2;
  EXPECT_EQ(ScoreText(task, "AW"), "P 3 ran 01 blames 1");
}

TEST(ScoreTests, OneAlternativeWithFullPointsIsEnough) {
  const Group best = {
      .scores = Group::Scores::kMax, .accept_if_any = true, .stop_at_failure = false};
  const Task task = ScoredTask(WithPoints(best, {5, 3}), 5);
  EXPECT_EQ(ScoreText(task, "AW"), "A 5 ran 01");
  EXPECT_EQ(ScoreText(task, "WA"), "P 3 ran 01 blames 0");
}

TEST(ScoreTests, AScoreAboveAGroupsMaximumIsTheJurysError) {
  const Task task = ScoredTask(WithPoints({.name = "g", .max_score = 100}, {70, 70}), 100);
  EXPECT_EQ(ScoreText(task, "AP"), "P 70.5 ran 01 blames 1, g P 70.5");
  EXPECT_EQ(ScoreText(task, "AA"),
            "problem: the group g scored 140, more than its max_score of 100");
}

TEST(ScoreTests, RoundsAwayTheErrorOfASum) {
  const Task task = ScoredTask(WithPoints({}, std::vector(7, 100.0 / 7)), 100);
  v1::TestResult passed;
  passed.set_verdict(v1::VERDICT_ACCEPTED);
  const auto run = [&](int) -> absl::StatusOr<v1::TestResult> { return passed; };
  EXPECT_EQ(ScoreTests(task, run, [] { return false; }, {}).value().points.value(), 100);
}

TEST(ScoreTests, AGroupThatDoesNotCountStillRunsAndCanBeRequired) {
  Task task = ScoredTask({.members = {WithPoints({.name = "sample", .counts = false}, {1}),
                                      WithPoints({.name = "secret"}, {5}, 1)}},
                         5);
  EXPECT_EQ(ScoreText(task, "RA"), "A 5 ran 01, sample R 0, secret A 5");
  EXPECT_EQ(ScoreText(task, "RT"), "T 0 ran 01 blames 1, sample R 0, secret T 0");
  task.groups.members[1].requirements = {"sample"};
  EXPECT_EQ(ScoreText(task, "AA"), "A 5 ran 01, sample A 1, secret A 5");
  EXPECT_EQ(ScoreText(task, "RA"), "W 0 ran 0, sample R 0, secret - 0");
  EXPECT_EQ(ScoreText(task, "RA", true), "W 0 ran 01, sample R 0, secret - 0");
}

TEST(ScoreTests, PartialPointsMeetARequirement) {
  Task task = ScoredTask(
      {.members = {WithPoints({.name = "a"}, {1}), WithPoints({.name = "b"}, {5}, 1)}}, 6);
  task.groups.members[1].requirements = {"a"};
  EXPECT_EQ(ScoreText(task, "PA"), "P 5.5 ran 01 blames 0, a P 0.5, b A 5");
}

TEST(ScoreTests, AGraderReplacesTheGroupsRules) {
  Task task = ScoredTask(WithPoints({.name = "g", .stop_at_failure = false}, {1, 2}), 50);
  task.groups.grader_arguments.emplace();
  FakeJury& jury = JuryOf(task);
  jury.grades.assign(2, Grade{.verdict = v1::VERDICT_ACCEPTED, .score = 50});
  EXPECT_EQ(ScoreText(task, "AA"), "A 50 ran 01, g A 50");
  EXPECT_EQ(ScoreText(task, "TA"), "P 50 ran 01 blames 0, g P 50");
  EXPECT_EQ(jury.graded_members.at(0).verdict, v1::VERDICT_TIME_LIMIT_EXCEEDED);
  EXPECT_EQ(jury.graded_members.at(1).score, 2);
  jury.grades = {ProblemError("it crashed")};
  EXPECT_EQ(ScoreText(task, "AA"), "problem: it crashed");
}

// A subtask as contest rules state it, with each test's verdict.
struct Subtask {
  std::string letters;
  int points_each = 0;
  bool all_or_nothing = false;
  std::vector<int> required;
};

// The verdict's letter and the points, straight from those rules.
std::string NaiveScore(const std::vector<Subtask>& subtasks) {
  std::vector<bool> solved;
  std::string failures;
  int points = 0;
  for (const Subtask& subtask : subtasks) {
    const bool runs =
        std::ranges::all_of(subtask.required, [&](int other) -> bool { return solved[other]; });
    const int passed = static_cast<int>(std::ranges::count(subtask.letters, 'A'));
    solved.push_back(runs && passed == std::ssize(subtask.letters));
    if (runs && (solved.back() || !subtask.all_or_nothing)) points += passed * subtask.points_each;
    if (runs) failures += subtask.letters;
  }
  std::erase(failures, 'A');
  if (failures.empty()) return absl::StrCat("A ", points);
  return absl::StrCat(points > 0 ? "P" : failures.substr(0, 1), " ", points);
}

TEST(ScoreTests, AgreesWithANaiveScorerOnRandomSubtasks) {
  for (int seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    std::vector<Subtask> subtasks(1 + (random() % 4));
    Group root = {.accept_if_any = true, .stop_at_failure = false};
    std::string letters;
    double total = 0;
    for (int i = 0; i < std::ssize(subtasks); ++i) {
      Subtask& subtask = subtasks[i];
      subtask = {.letters = std::string(1 + (random() % 3), 'A'),
                 .points_each = static_cast<int>(random() % 4),
                 .all_or_nothing = random() % 2 == 0};
      for (char& letter : subtask.letters) letter = "AAAAAAAAAAWTMOR"[random() % 15];
      const double worth = subtask.points_each * std::ssize(subtask.letters);
      Group group = {.name = absl::StrCat(i), .accept_if_any = true, .stop_at_failure = false};
      if (subtask.all_or_nothing) group = {.name = absl::StrCat(i), .scores = Group::Scores::kMin};
      for (int earlier = 0; earlier < i; ++earlier) {
        if (random() % 3 != 0) continue;
        subtask.required.push_back(earlier);
        group.requirements.push_back(absl::StrCat(earlier));
      }
      const std::vector<double> points(subtask.letters.size(),
                                       subtask.all_or_nothing ? worth : subtask.points_each);
      root.members.push_back(WithPoints(group, points, std::ssize(letters)));
      letters += subtask.letters;
      total += worth;
    }
    const Task task = ScoredTask(root, total);
    for (const bool wants_more : {false, true}) {
      const std::string text = ScoreText(task, letters, wants_more);
      ASSERT_EQ(text.substr(0, text.find(" ran")), NaiveScore(subtasks)) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace assay
