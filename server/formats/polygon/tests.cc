#include "server/formats/polygon/tests.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "server/formats/settings.h"
#include "server/text/escape.h"

namespace assay {
namespace {

using Node = pugi::xml_node;

// The pattern is the package's text, so it never reaches printf.
absl::StatusOr<std::string> FileName(std::string_view pattern, int number) {
  static const LazyRE2 kPattern = {R"(([^%]*)%(?:0(\d))?d([^%]*))"};
  std::string before;
  std::string width;
  std::string after;
  if (!RE2::FullMatch(pattern, *kPattern, &before, &width, &after)) {
    return PolygonError(Quote(pattern) + " is not a path pattern such as tests/%02d");
  }
  return absl::StrFormat("%s%0*d%s", before, width.empty() ? 1 : width[0] - '0', number, after);
}

GeneratorCall ParseCall(std::vector<std::string> words, std::vector<std::string>& generators) {
  const size_t known = std::ranges::find(generators, words[0]) - generators.begin();
  if (known == generators.size()) generators.push_back(words[0]);
  return {.generator = known, .arguments = {words.begin() + 1, words.end()}};
}

absl::Status ReadTest(PackageFiles& files, Node test, int number,
                      std::vector<std::string>& generators, Task& task) {
  const Node testset = test.parent().parent();
  Test& added = task.tests.emplace_back();
  added.name = absl::StrCat(number);
  added.is_sample = test.attribute("sample").as_bool();
  added.settings.validator_arguments[""] = {"--testset", "tests"};
  if (const pugi::xml_attribute group = test.attribute("group")) {
    added.settings.validator_arguments[""] = {"--testset", "tests", "--group", group.value()};
  }

  const std::vector<std::string> words = SplitWords(test.attribute("cmd").value());
  const bool writes_files = !test.attribute("from-file").empty();
  if (!words.empty() && !writes_files) {
    added.input = task.programs.seeded_calls.emplace_back(ParseCall(words, generators));
  }
  ASSIGN_OR_RETURN(const std::string input,
                   FileName(testset.child_value("input-path-pattern"), number));
  if (writes_files && !files.Has(input)) {
    return PolygonError(absl::StrCat("test ", number,
                                     ": a generator that writes several files is "
                                     "not supported; use the full package, which has them"));
  }
  if (files.Has(input) || words.empty()) {
    ASSIGN_OR_RETURN(added.input, files.Use(input, PackageFiles::Form::kText));
  }

  const std::string_view pattern = testset.child_value("answer-path-pattern");
  ASSIGN_OR_RETURN(const std::string answer,
                   pattern.empty() ? input + ".a" : FileName(pattern, number));
  if (files.Has(answer) || task.programs.references.empty()) {
    ASSIGN_OR_RETURN(added.answer, files.Use(answer, PackageFiles::Form::kText));
  }
  return absl::OkStatus();
}

// Returns what the group is worth.
absl::StatusOr<double> ApplyPolicy(Node described, const Group& root, Group& group, Task& task) {
  for (const Node dependency : described.child("dependencies").children("dependency")) {
    const std::string name = dependency.attribute("group").value();
    if (std::ranges::find(root.members, name, &Group::name) >=
        std::ranges::find(root.members, group.name, &Group::name)) {
      return PolygonError(absl::StrCat("group ", group.name, " depends on ", Quote(name),
                                       ", which does not come before it"));
    }
    group.requirements.push_back(name);
  }
  double worth = 0;
  for (const Group& test : group.members) worth += test.score_if_passed;
  const bool all_or_nothing =
      std::string_view(described.attribute("points-policy").value()) == "complete-group";
  if (all_or_nothing && worth == 0) worth = described.attribute("points").as_double();
  group.scores = all_or_nothing ? Group::Scores::kMin : Group::Scores::kSum;
  group.stop_at_failure = all_or_nothing;
  group.accept_if_any = !all_or_nothing;
  for (Group& test : group.members) {
    const double own = test.score_if_passed;
    if (all_or_nothing) test.score_if_passed = worth;
    TestSettings& settings = task.tests[test.test].settings;
    settings.full_score = own > 0 ? own : test.score_if_passed;
    if (own > 0) settings.score_factor = test.score_if_passed / own;
  }
  return worth;
}

absl::Status ReadScoring(Node testset, Task& task) {
  Group& root = task.groups = {.accept_if_any = true, .stop_at_failure = false};
  int index = 0;
  for (const Node test : testset.child("tests").children("test")) {
    const std::string name = test.attribute("group").value();
    auto group = std::ranges::find(root.members, name, &Group::name);
    if (group == root.members.end()) group = root.members.insert(group, {.name = name});
    const double points = test.attribute("points").as_double();
    if (!std::isfinite(points) || points < 0) return PolygonError("a test's points are not valid");
    group->members.push_back({.test = index++, .score_if_passed = points});
  }
  double total = 0;
  for (Group& group : root.members) {
    const Node described =
        testset.child("groups").find_child_by_attribute("name", group.name.c_str());
    ASSIGN_OR_RETURN(const double worth, ApplyPolicy(described, root, group, task));
    total += worth;
  }
  task.description.mutable_scoring()->set_max_score(total);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ReadPolygonTests(PackageFiles& files, Node testset,
                                                          Task& task) {
  std::vector<std::string> generators;
  int count = 0;
  for (const Node test : testset.child("tests").children("test")) {
    RETURN_IF_ERROR(ReadTest(files, test, ++count, generators, task));
  }
  if (const int declared = testset.child("test-count").text().as_int(count); declared != count) {
    return PolygonError(absl::StrCat("<test-count> is ", declared, ", and ", count, " are listed"));
  }
  task.usual_settings.validator_arguments[""] = {"--testset", "tests"};
  if (testset.select_node("tests/test[@points > 0] | groups/group[@points > 0]")) {
    RETURN_IF_ERROR(ReadScoring(testset, task));
  } else {
    AddTests(task.groups, 0, count);
  }
  return generators;
}

}  // namespace assay
