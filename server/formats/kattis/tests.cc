// The folder data/ of a Kattis package.

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "server/compare/parse_rules.h"
#include "server/formats/kattis/kattis.h"
#include "server/formats/kattis/scoring.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr std::string_view kTestKeys =
    "args input_validator_args output_validator_args input_validator_flags output_validator_flags "
    "input_visualizer_args output_visualizer_args full_feedback hint description ";
constexpr std::string_view kLegacyKeys =
    "on_reject grading grader_flags accept_score reject_score range";
constexpr std::string_view kAggregationKeys = "max_score score_aggregation require_pass";

using Form = PackageFiles::Form;

class TestReader {
 public:
  TestReader(PackageFiles& files, const KattisDialect& dialect, Task& task)
      : files_(files), dialect_(dialect), task_(task) {}

  absl::Status Read() {
    // Packages in the draft format may still be scored in the old way.
    legacy_scoring_ = dialect_.legacy || files_.Has("data/testdata.yaml") ||
                      files_.Has("data/secret/testdata.yaml");
    ASSIGN_OR_RETURN(Group root, ReadFolder("data", {}));
    if (std::ranges::all_of(task_.tests, &Test::is_sample)) {
      return absl::InvalidArgumentError("data/secret/ is missing, or has no tests");
    }
    if (dialect_.scoring) {
      task_.groups = std::move(root);
    } else {
      AddTests(task_.groups, 0, static_cast<int>(task_.tests.size()));
    }
    if (task_.usual_settings.comparison) {
      *task_.description.mutable_comparison() = *task_.usual_settings.comparison;
    }
    return absl::OkStatus();
  }

 private:
  struct Inherited {
    TestSettings test;
    LegacyGrading grading;
  };

  absl::StatusOr<Group> ReadFolder(const std::string& folder, Inherited inherited) {
    const std::string file =
        folder + (files_.Has(folder + "/testdata.yaml") ? "/testdata.yaml" : "/test_group.yaml");
    ASSIGN_OR_RETURN(const Settings yaml, ReadKattisSettings(files_, file, task_));
    yaml.AllowOnly(absl::StrCat(kTestKeys, legacy_scoring_ ? kLegacyKeys : kAggregationKeys));
    Update(yaml, inherited.test);
    inherited.grading.Update(yaml);
    if (folder == "data/secret") {
      ASSIGN_OR_RETURN(task_.usual_settings, Finished(folder, inherited.test));
    }

    Group group = {.name = std::string(absl::StripPrefix(absl::StripPrefix(folder, "data"), "/"))};
    std::vector<std::string> children = files_.Children(folder);
    std::ranges::stable_sort(children, {},
                             [](auto& name) { return absl::StripSuffix(name, ".in"); });
    for (const std::string& child : children) {
      RETURN_IF_ERROR(files_.Has(child) ? ReadFile(child, inherited.test, group)
                                        : ReadSubfolder(child, inherited, group));
    }
    if (dialect_.scoring && !group.members.empty()) Score(yaml, inherited.grading, group);
    if (!dialect_.scoring) inherited.grading.RefuseInPassFail(yaml);
    RETURN_IF_ERROR(yaml.status());
    return group;
  }

  absl::Status ReadSubfolder(const std::string& folder, const Inherited& inherited, Group& parent) {
    if (folder.ends_with(".files")) {
      return absl::InvalidArgumentError(folder + ": files for a test are not supported");
    }
    const std::string name = Path(folder).filename();
    const bool at_top = parent.name.empty();
    if (at_top && name != "sample" && name != "secret" && !IsValidatorTest(folder + "/")) {
      task_.left_out.push_back(folder + "/ is not run: it is neither sample nor secret");
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(Group group, ReadFolder(folder, inherited));
    if (group.members.empty()) return absl::OkStatus();
    if (legacy_scoring_ || at_top || files_.Has(folder + "/test_group.yaml")) {
      parent.members.push_back(std::move(group));
    } else {
      std::ranges::move(group.members, std::back_inserter(parent.members));
    }
    return absl::OkStatus();
  }

  static bool IsValidatorTest(const std::string& name) {
    return name.starts_with("data/invalid_input/") || name.starts_with("data/invalid_output/") ||
           name.starts_with("data/valid_output/");
  }

  absl::Status ReadFile(const std::string& file, TestSettings settings, Group& group) {
    const std::string stem = Path(file).replace_extension();
    // It may be a link to a group of tests that is gone.
    if (stem == file) return files_.Find(file).status();
    if (file.ends_with(".ans") && !files_.Has(stem + ".in")) {
      return absl::InvalidArgumentError(file + ": this answer has no input");
    }
    if (!file.ends_with(".in")) return absl::OkStatus();
    if (group.name.empty()) {
      return absl::InvalidArgumentError(file + ": a test belongs in data/sample/ or data/secret/");
    }
    ASSIGN_OR_RETURN(const Settings yaml, ReadKattisSettings(files_, stem + ".yaml", task_));
    yaml.AllowOnly(kTestKeys);
    Update(yaml, settings);
    RETURN_IF_ERROR(yaml.status());

    Test test = {.name = std::string(absl::StripPrefix(stem, "data/")),
                 .is_sample = file.starts_with("data/sample/")};
    ASSIGN_OR_RETURN(test.settings, Finished(file, std::move(settings)));
    if (file.starts_with("data/invalid_input/")) {
      ASSIGN_OR_RETURN(test.answer, files_.Use(file, Form::kRaw));  // Nothing reads the answer.
      test.input = *test.answer;
      task_.validator_tests.push_back({.test = std::move(test)});
      return absl::OkStatus();
    }
    if (!files_.Has(stem + ".ans")) {
      return absl::InvalidArgumentError(file + ": this input has no answer");
    }
    ASSIGN_OR_RETURN(test.input, files_.Use(file, Form::kText));
    ASSIGN_OR_RETURN(test.answer, files_.Use(stem + ".ans", Form::kText));
    if (IsValidatorTest(file)) {
      ASSIGN_OR_RETURN(StoredFile output, files_.Use(stem + ".out", Form::kRaw));
      task_.validator_tests.push_back({.test = std::move(test),
                                       .output = std::move(output),
                                       .is_valid = file.starts_with("data/valid_output/")});
      return absl::OkStatus();
    }
    group.members.push_back({.test = static_cast<int>(task_.tests.size())});
    task_.tests.push_back(std::move(test));
    return absl::OkStatus();
  }

  static void Update(const Settings& yaml, TestSettings& settings) {
    settings.arguments = yaml.Words("args").value_or(settings.arguments);
    for (const char* key : {"output_validator_flags", "output_validator_args"}) {
      settings.checker_arguments = yaml.Words(key).value_or(settings.checker_arguments);
    }
    for (const char* key : {"input_validator_flags", "input_validator_args"}) {
      if (!yaml.Has(key)) continue;
      auto& arguments = settings.validator_arguments = {};
      if (!yaml.HasMap(key)) {
        arguments[""] = yaml.Words(key).value_or(SplitWords(""));
      } else if (const Settings map = yaml.Map(key); map.Has("name") && map.Has("flags")) {
        arguments[map.Text("name").value_or("")] = map.Words("flags").value_or(SplitWords(""));
      } else {
        for (const std::string& name : map.Keys()) {
          arguments[name] = map.Words(name).value_or(SplitWords(""));
        }
      }
    }
  }

  // Adds what problem.yaml says for all tests.
  absl::StatusOr<TestSettings> Finished(const std::string& name, TestSettings settings) const {
    std::vector<std::string>& flags = settings.checker_arguments;
    flags.insert(flags.begin(), dialect_.validator_flags.begin(), dialect_.validator_flags.end());
    if (dialect_.scoring && legacy_scoring_) {
      settings.points = dialect_.validator_scores ? TestSettings::Points::kRequired
                                                  : TestSettings::Points::kOptional;
    }
    if (!task_.programs.checkers.empty() || task_.programs.interactor) return settings;
    v1::Comparison& comparison = settings.comparison.emplace();
    comparison.set_mode(v1::Comparison::MODE_KATTIS);
    comparison.set_kattis_flags(Printable(absl::StrJoin(flags, " ")));
    const absl::Status valid = ParseRules(comparison).status();
    if (!valid.ok()) return InContext("the validator flags of " + name, valid);
    return settings;
  }

  void Score(const Settings& yaml, const LegacyGrading& grading, Group& group) {
    const auto set_max = [&](std::optional<double> max_score) {
      v1::Scoring& scoring = *task_.description.mutable_scoring();
      if (max_score && !dialect_.minimises) scoring.set_max_score(*max_score);
    };
    if (legacy_scoring_) {
      grading.Apply(yaml, group);
      if (group.grader_arguments && !task_.programs.grader)
        yaml.Fail("grading", "graders/ has no program");
      if (group.name.empty()) set_max(grading.max_score);
    } else if (group.name == "sample") {
      group.counts = false;
    } else if (group.name == "secret") {
      set_max(ApplyAggregation(yaml, group, task_));
    } else if (files_.Has("data/" + group.name + "/test_group.yaml")) {
      ApplyAggregation(yaml, group, task_);
    }
    for (const std::string& name : group.requirements) {
      if (scored_.contains(name)) continue;
      yaml.Fail("require_pass", Quote(name) + " is not an earlier group");
    }
    scored_.insert(group.name);
  }

  PackageFiles& files_;
  const KattisDialect& dialect_;
  Task& task_;
  bool legacy_scoring_ = true;
  std::set<std::string> scored_;
};

}  // namespace

absl::Status ReadKattisTests(PackageFiles& files, const KattisDialect& dialect, Task& task) {
  return TestReader(files, dialect, task).Read();
}

}  // namespace assay
