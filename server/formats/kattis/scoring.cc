#include "server/formats/kattis/scoring.h"

#include <cmath>
#include <map>

#include "absl/strings/numbers.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr double kHugeScore = 1e18;

// Makes the group worth `worth` if all its tests pass, and otherwise nothing.
void MakeAllOrNothing(Group& group, double worth) {
  group.score_if_passed = worth;
  group.scores = Group::Scores::kMin;
  for (Group& member : group.members) MakeAllOrNothing(member, worth);
}

}  // namespace

void LegacyGrading::Update(const Settings& yaml) {
  const auto read_choice = [&](const char* key, const std::string& yes, const char* no,
                               bool& into) {
    const std::optional<std::string> text = yaml.Text(key);
    if (text) into = text == yes;
    if (text && text != yes && text != no) yaml.Fail(key, "expected " + yes + " or " + no);
  };
  read_choice("on_reject", "break", "continue", stop_at_failure);
  read_choice("grading", "custom", "default", custom_grader);
  flags = yaml.Words("grader_flags").value_or(flags);
  accept_score = yaml.Number("accept_score", -kHugeScore, kHugeScore).value_or(accept_score);
  reject_score = yaml.Number("reject_score", -kHugeScore, kHugeScore).value_or(reject_score);
  if (const auto range = yaml.Words("range")) {
    double highest = 0;
    if (range->size() != 2 || !absl::SimpleAtod(range->back(), &highest)) {
      yaml.Fail("range", "expected two numbers");
    }
    max_score = std::isfinite(highest) ? std::optional(highest) : std::nullopt;
  }
}

void LegacyGrading::RefuseInPassFail(const Settings& yaml) const {
  if (custom_grader) yaml.Fail("grading", "custom is supported only with type: scoring");
  for (const std::string& flag : flags) {
    if (flag == "always_accept" || flag == "accept_if_any_accepted" || flag == "ignore_sample") {
      yaml.Fail("grader_flags", flag + " is supported only with type: scoring");
    }
  }
}

void LegacyGrading::Apply(const Settings& yaml, Group& group) const {
  group.stop_at_failure = stop_at_failure;
  for (Group& member : group.members) {
    member.score_if_passed = accept_score;
    member.score_if_failed = reject_score;
  }
  if (custom_grader) {
    group.grader_arguments = flags;
    return;
  }
  const std::map<std::string, Group::Scores> scores = {{"sum", Group::Scores::kSum},
                                                       {"avg", Group::Scores::kMean},
                                                       {"min", Group::Scores::kMin},
                                                       {"max", Group::Scores::kMax}};
  const std::map<std::string, Group::Verdicts> verdicts = {
      {"worst_error", Group::Verdicts::kWorstError},
      {"first_error", Group::Verdicts::kFirstError},
      {"always_accept", Group::Verdicts::kAlwaysAccept}};
  group.verdicts = Group::Verdicts::kWorstError;
  for (const std::string& flag : flags) {
    if (scores.contains(flag)) {
      group.scores = scores.at(flag);
    } else if (verdicts.contains(flag)) {
      group.verdicts = verdicts.at(flag);
    } else if (flag == "accept_if_any_accepted") {
      group.accept_if_any = true;
    } else if (flag == "ignore_sample") {
      for (Group& member : group.members) member.counts = member.name != "sample";
    } else {
      yaml.Fail("grader_flags", Quote(flag) + " is not a flag of the default grader");
    }
  }
}

std::optional<double> ApplyAggregation(const Settings& yaml, Group& group, Task& task) {
  const bool is_secret = group.name == "secret";
  std::optional<double> worth;
  if (yaml.Text("max_score") != "unbounded") worth = yaml.Number("max_score", 0, kHugeScore);
  if (is_secret && !yaml.Has("max_score")) worth = 100;
  group.requirements = yaml.Words("require_pass").value_or(group.requirements);

  const std::string mode = yaml.Text("score_aggregation").value_or(is_secret ? "sum" : "pass-fail");
  if (mode == "pass-fail") {
    if (!worth) yaml.Fail("max_score", "a pass-fail group needs one");
    MakeAllOrNothing(group, worth.value_or(0));
    return worth;
  }
  if (mode != "sum" && mode != "min")
    yaml.Fail("score_aggregation", "expected pass-fail, sum or min");
  const bool sums = mode == "sum";
  group.scores = sums ? Group::Scores::kSum : Group::Scores::kMin;
  group.accept_if_any = sums;
  group.stop_at_failure = !sums;
  for (Group& member : group.members) {
    if (member.test < 0) continue;
    TestSettings& settings = task.tests[member.test].settings;
    settings.points = worth ? TestSettings::Points::kOptional : TestSettings::Points::kRequired;
    if (!worth) continue;
    member.score_if_passed = *worth / static_cast<double>(sums ? group.members.size() : 1);
    settings.full_score = member.score_if_passed;
  }
  return worth;
}

}  // namespace assay
