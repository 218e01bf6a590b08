// The folder data/ of an exported package.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "server/formats/kattis/export_parts.h"
#include "server/formats/kattis/flat_groups.h"
#include "server/formats/settings.h"
#include "server/task/subtasks.h"

namespace assay {
namespace {

// Such as "07-large", which sorts in the order of `position`.
std::string Numbered(size_t position, size_t count, std::string_view name) {
  return absl::StrFormat("%0*d-%s", absl::StrCat(count).size(), position + 1,
                         KattisName(absl::StripSuffix(name, ".in")));
}

// Shares of points have rounding errors.
double Rounded(double score) {
  return std::abs(score - std::round(score)) < 1e-9 * std::abs(score) ? std::round(score) : score;
}

std::vector<std::string> ComparisonFlags(const v1::Comparison& comparison) {
  if (comparison.mode() == v1::Comparison::MODE_KATTIS)
    return SplitWords(comparison.kattis_flags());
  std::vector<std::string> flags;
  if (!comparison.ignore_case()) flags.emplace_back("case_sensitive");
  if (comparison.mode() == v1::Comparison::MODE_EXACT) flags.emplace_back("space_change_sensitive");
  if (comparison.has_absolute_tolerance())
    flags.insert(flags.end(),
                 {"float_absolute_tolerance", YamlNumber(comparison.absolute_tolerance())});
  if (comparison.has_relative_tolerance())
    flags.insert(flags.end(),
                 {"float_relative_tolerance", YamlNumber(comparison.relative_tolerance())});
  return flags;
}

class TestExporter {
 public:
  explicit TestExporter(const KattisExport& job) : job_(job), task_(job.task) {}

  absl::StatusOr<int64_t> Run() {
    RETURN_IF_ERROR(ChooseTests());
    std::vector<int> samples;
    std::ranges::copy_if(usable_, std::back_inserter(samples),
                         [&](int test) { return task_.tests[test].is_sample; });
    RETURN_IF_ERROR(WriteGroup("data/sample", samples, ""));
    RETURN_IF_ERROR(task_.description.has_scoring() ? WriteScored() : WriteUnscored(samples));
    for (const int test : usable_) {
      if (!written_.contains(test)) left_out_.insert("the tests that count for nothing");
    }
    for (const std::string& what : left_out_) job_.package.ReportLeftOut(what);
    return largest_answer_;
  }

 private:
  bool has_own_check() const {
    return task_.description.has_checker() || task_.description.interactive();
  }
  bool is_kattis() const { return task_.programs.convention == JuryPrograms::Convention::kKattis; }

  absl::Status ChooseTests() {
    if (task_.description.comparison().mode() == v1::Comparison::MODE_LINES)
      left_out_.insert("the comparison of line breaks: they count as any whitespace");
    for (int index = 0; index < std::ssize(task_.tests); ++index) {
      const Test& test = task_.tests[index];
      if (test.settings.time_factor != 1 || test.settings.memory_factor != 1)
        left_out_.insert("the limits of single tests: all get the problem's");
      const absl::Status valid = test.is_added
                                     ? LoadTestUnlessInvalid(task_, index, job_.stop).status()
                                     : absl::OkStatus();
      if (test.settings.is_static) {
        left_out_.insert("the static validator, and its tests");
      } else if (absl::IsInvalidArgument(valid)) {
        left_out_.emplace(valid.message());
      } else {
        usable_.insert(index);
      }
    }
    return job_.stop.Check();
  }

  // Groups are plain folders here.
  absl::Status WriteUnscored(const std::vector<int>& samples) {
    const std::vector<std::string> groups = GroupsOfTests(task_);
    std::vector<std::pair<std::string, std::vector<int>>> runs;
    for (const int test : usable_) {
      // The format needs a secret test.
      if (task_.tests[test].is_sample && samples.size() < usable_.size()) continue;
      if (runs.empty() || runs.back().first != groups[test]) runs.push_back({groups[test], {}});
      runs.back().second.push_back(test);
    }
    const std::string usual = SettingsYaml(task_.usual_settings);
    RETURN_IF_ERROR(job_.WriteText("data/secret/test_group.yaml", usual));
    for (size_t i = 0; i < runs.size(); ++i) {
      const auto& [group, tests] = runs[i];
      const std::string folder =
          runs.size() == 1 ? "" : "/" + Numbered(i, runs.size(), group.empty() ? "tests" : group);
      RETURN_IF_ERROR(WriteTests("data/secret" + folder, tests, usual));
    }
    return absl::OkStatus();
  }

  absl::Status WriteScored() {
    ASSIGN_OR_RETURN(const Group root,
                     task_.subtasks.empty() ? task_.groups : GroupBySubtask(task_, job_.stop));
    std::set<int> unbounded;
    std::ranges::copy_if(usable_, std::inserter(unbounded, unbounded.end()),
                         [&](int test) { return GivesAnyScore(task_.tests[test].settings); });
    FlatGroups flat = FlattenGroups(root, has_own_check(), unbounded);
    if (task_.programs.scorer) left_out_.insert("the scorer: the groups' points add up");
    if (!flat.inexact.empty())
      left_out_.insert("the exact rules of scoring for " + absl::StrJoin(flat.inexact, ", "));
    const bool is_unbounded = std::ranges::any_of(flat.groups, &FlatGroup::is_unbounded);
    if (is_unbounded && job_.adapts_scores)
      left_out_.insert("the best score, and any mean of scores: they add up");
    std::vector<std::string> names;
    double total = 0;
    for (FlatGroup& group : flat.groups) {
      names.push_back("secret/" + Numbered(names.size(), flat.groups.size(), group.name));
      const std::string score_argument = ScoreArgument(group);
      std::erase_if(group.tests, [&](int test) { return !usable_.contains(test); });
      if (group.tests.empty()) continue;
      total += group.worth;
      RETURN_IF_ERROR(WriteGroup("data/" + names.back(), group.tests, ScoringYaml(group, names),
                                 score_argument));
    }
    return job_.WriteText(
        "data/secret/test_group.yaml",
        absl::StrCat("max_score: ", is_unbounded ? "unbounded" : YamlNumber(Rounded(total)),
                     "\nscore_aggregation: sum\n", SettingsYaml(task_.usual_settings)));
  }

  bool GivesAnyScore(const TestSettings& settings) const {
    return !settings.full_score &&
           (settings.points == TestSettings::Points::kRequired ||
            (settings.points == TestSettings::Points::kOptional && job_.adapts_scores));
  }

  // It tells adapter.py or a plugin which file of scores to write, if any.
  static std::string ScoreArgument(const FlatGroup& group) {
    if (group.scores == FlatGroup::Scores::kPassFail) return "";
    if (!group.is_unbounded) return "scores";
    const size_t shares = group.scores == FlatGroup::Scores::kSum ? group.tests.size() : 1;
    return "usual=" + YamlNumber(Rounded(group.worth / static_cast<double>(shares)));
  }

  std::string ScoringYaml(const FlatGroup& group, const std::vector<std::string>& names) {
    using enum FlatGroup::Scores;
    const std::map<FlatGroup::Scores, std::string> modes = {
        {kPassFail, "pass-fail"}, {kMin, "min"}, {kSum, "sum"}};
    const double worth = Rounded(group.worth);
    if (!group.is_unbounded && worth != std::round(worth))
      left_out_.insert("whole numbers as max_score, which some judges need");
    std::string yaml =
        absl::StrCat("max_score: ", group.is_unbounded ? "unbounded" : YamlNumber(worth),
                     "\nscore_aggregation: ", modes.at(group.scores), "\n");
    std::vector<std::string> required(group.requires_samples ? 1 : 0, "sample");
    for (const size_t earlier : group.requirements) required.push_back(names[earlier]);
    return required.empty() ? yaml : absl::StrCat(yaml, "require_pass: ", YamlList(required), "\n");
  }

  // adapter.py describes the arguments that it takes.
  std::vector<std::string> OutputValidatorArguments(const TestSettings& settings,
                                                    const std::string& score_argument) const {
    if (!has_own_check())
      return ComparisonFlags(settings.comparison.value_or(task_.description.comparison()));
    std::vector<std::string> arguments = settings.checker_arguments;
    if (is_kattis() && !job_.adapts_scores) return arguments;
    if (settings.full_score) arguments.push_back("full=" + YamlNumber(*settings.full_score));
    if (!score_argument.empty()) arguments.push_back(score_argument);
    return arguments;
  }

  std::string InputValidatorArguments(TestSettings settings) const {
    settings.arguments.clear();  // The judge adds them.
    std::vector<std::vector<std::string>> lists(task_.programs.validators.size());
    for (const ValidatorCall& call : task_.programs.ValidatorCallsFor(settings)) {
      std::vector<std::string>& list = lists[call.validator];
      if (!is_kattis()) list.emplace_back("call:");
      list.insert(list.end(), call.arguments.begin(), call.arguments.end());
    }
    std::string yaml;
    for (size_t i = 0; i < lists.size(); ++i) {
      if (lists[i].empty() && !is_kattis()) lists[i] = {"skip:"};
      const Path name = ExportedValidatorName(task_, i);
      if (!lists[i].empty())
        absl::StrAppend(&yaml, "\n  ", YamlText(name.stem().native()), ": ", YamlList(lists[i]));
    }
    return yaml.empty() ? " []" : yaml;
  }

  // Every key is there, so that nothing is inherited.
  std::string SettingsYaml(const TestSettings& settings,
                           const std::string& score_argument = "") const {
    return absl::StrCat("args: ", YamlList(settings.arguments),
                        "\ninput_validator_args:", InputValidatorArguments(settings),
                        "\noutput_validator_args: ",
                        YamlList(OutputValidatorArguments(settings, score_argument)), "\n");
  }

  absl::Status WriteGroup(const std::string& folder, const std::vector<int>& tests,
                          const std::string& scoring, const std::string& score_argument = "") {
    if (tests.empty()) return absl::OkStatus();
    const std::string usual = SettingsYaml(task_.tests[tests.front()].settings, score_argument);
    RETURN_IF_ERROR(job_.WriteText(folder + "/test_group.yaml", scoring + usual));
    return WriteTests(folder, tests, usual, score_argument);
  }

  absl::Status WriteTests(const std::string& folder, const std::vector<int>& tests,
                          const std::string& inherited, const std::string& score_argument = "") {
    std::set<std::string> names;
    for (size_t i = 0; i < tests.size(); ++i) {
      const Test& test = task_.tests[tests[i]];
      // Files of answers are named after their tests.
      const bool keeps_name =
          task_.description.output_only() && names.insert(KattisName(test.name)).second;
      const std::string stem = absl::StrCat(
          folder, "/", keeps_name ? KattisName(test.name) : Numbered(i, tests.size(), test.name));
      const std::string own = SettingsYaml(test.settings, score_argument);
      if (own != inherited) RETURN_IF_ERROR(job_.WriteText(stem + ".yaml", own));
      RETURN_IF_ERROR(WriteData(tests[i], stem));
    }
    return absl::OkStatus();
  }

  absl::Status WriteData(int index, const std::string& stem) {
    PackageWriter& package = job_.package;
    const Test& test = task_.tests[index];
    for (const auto& [name, stored] : test.files) {
      ASSIGN_OR_RETURN(const Content file, task_.files->Open(stored, job_.stop));
      RETURN_IF_ERROR(package.Write(absl::StrCat(stem, ".files/", name), file));
    }
    if (const auto [first, is_new] = written_.try_emplace(index, stem); !is_new) {
      RETURN_IF_ERROR(package.Copy(first->second + ".in", stem + ".in"));
      return package.Copy(first->second + ".ans", stem + ".ans");
    }
    ASSIGN_OR_RETURN(const Case data, LoadTest(task_, index, job_.stop));
    largest_answer_ = std::max(largest_answer_, data.answer.Size());
    RETURN_IF_ERROR(package.Write(stem + ".in", data.input));
    RETURN_IF_ERROR(package.Write(stem + ".ans", data.answer));
    return test.is_sample ? WriteShownFiles(test, stem) : absl::OkStatus();
  }

  absl::Status WriteShownFiles(const Test& test, const std::string& stem) {
    for (const auto& [shown, ending] : {std::pair(test.shown_input, ".in.statement"),
                                        std::pair(test.shown_answer, ".ans.statement")}) {
      if (!shown) continue;
      ASSIGN_OR_RETURN(const Content file, task_.files->Open(*shown, job_.stop));
      RETURN_IF_ERROR(job_.package.Write(stem + ending, file));
    }
    if (task_.description.interactive())
      left_out_.insert(
          "the samples' .interaction files, without which a judge may show their secret inputs");
    return absl::OkStatus();
  }

  const KattisExport& job_;
  const Task& task_;
  std::set<int> usable_;
  // The path of each test's first files, without their extensions.
  std::map<int, std::string> written_;
  std::set<std::string> left_out_;
  int64_t largest_answer_ = 0;
};

}  // namespace

absl::StatusOr<int64_t> ExportTests(const KattisExport& job) { return TestExporter(job).Run(); }

}  // namespace assay
