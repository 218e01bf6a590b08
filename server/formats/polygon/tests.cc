#include "server/formats/polygon/tests.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "server/formats/polygon/xml.h"
#include "server/task/limits.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

// testlib would take a seed that follows for the flag's value.
bool EndsWithFlag(const GeneratorCall& call) {
  static const LazyRE2 kFlag = {"--?[a-zA-Z][^=]*"};
  return !call.arguments.empty() && RE2::FullMatch(call.arguments.back(), *kFlag);
}

using Node = pugi::xml_node;

constexpr const char* kMainTestset = "tests";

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

// Quotes keep an argument with spaces together, as they do in Polygon's scripts.
GeneratorCall ParseCall(std::string_view command, std::vector<std::string>& generators) {
  static const LazyRE2 kWord = {R"re("([^"]*)"|(\S+))re", RE2::Latin1};
  std::vector<std::string> words;
  for (std::string quoted, plain; RE2::FindAndConsume(&command, *kWord, &quoted, &plain);) {
    words.push_back(quoted + plain);
  }
  const size_t known = std::ranges::find(generators, words[0]) - generators.begin();
  if (known == generators.size()) generators.push_back(words[0]);
  return {.generator = known, .arguments = {words.begin() + 1, words.end()}};
}

TestSettings SettingsFor(const std::string& testset, pugi::xml_attribute group) {
  std::vector<std::string> arguments = {"--testset", testset};
  if (group) arguments.insert(arguments.end(), {"--group", group.value()});
  return {.checker_arguments = arguments, .validator_arguments = {{"", arguments}}};
}

absl::Status ReadTest(PackageFiles& files, Node test, int number,
                      std::vector<std::string>& generators, Task& task) {
  const Node testset = test.parent().parent();
  const std::string set_name = TestsetOf(test);
  Test& added = task.tests.emplace_back();
  added.name = absl::StrCat(set_name == kMainTestset ? "" : set_name + "/", number);
  added.is_sample = test.attribute("sample").as_bool();
  added.settings = SettingsFor(set_name, test.attribute("group"));
  added.settings.place = {absl::StrCat(number), set_name, test.attribute("group").value()};

  const std::string_view command = absl::StripAsciiWhitespace(test.attribute("cmd").value());
  ASSIGN_OR_RETURN(const std::string input,
                   FileName(testset.child_value("input-path-pattern"), number));
  const bool is_stored = files.Has(input) || command.empty();
  const std::string file = test.attribute("from-file").value();
  if (!command.empty() && (file.empty() || !is_stored)) {
    GeneratorCall call = ParseCall(command, generators);
    call.file = file;
    if (file.empty() && !EndsWithFlag(call)) task.programs.seeded_calls.push_back(call);
    added.input = std::move(call);
  }
  if (is_stored) {
    ASSIGN_OR_RETURN(added.input, files.Use(input, PackageFiles::Form::kText));
  }

  const std::string_view pattern = testset.child_value("answer-path-pattern");
  ASSIGN_OR_RETURN(const std::string answer,
                   pattern.empty() ? input + ".a" : FileName(pattern, number));
  if (!files.Has(answer) && !task.programs.references.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(added.answer, !files.Has(answer) && task.programs.interactor
                                     ? files.UseEmpty()
                                     : files.Use(answer, PackageFiles::Form::kText));
  return absl::OkStatus();
}

absl::StatusOr<v1::Limits> LimitsOfTestset(Node testset) {
  ASSIGN_OR_RETURN(const std::optional<double> time, NumberIn(testset, "time-limit"));
  ASSIGN_OR_RETURN(const std::optional<double> memory, NumberIn(testset, "memory-limit"));
  if (!time || !memory) return PolygonError("a <testset> needs <time-limit> and <memory-limit>");
  if (*time != std::floor(*time)) return PolygonError("<time-limit> is in whole milliseconds");
  v1::Problem checked;
  *checked.mutable_limits()->mutable_cpu_time() = ToProto(absl::Milliseconds(*time));
  checked.mutable_limits()->set_memory_bytes(static_cast<int64_t>(*memory));
  RETURN_IF_ERROR(CheckLimits(checked));
  return checked.limits();
}

// The main testset gives the problem's limits, and each other's are in proportion to them.
absl::Status ReadLimitsOfTests(std::span<const Node> tests, Task& task) {
  if (tests.empty()) return absl::OkStatus();
  const auto main = std::ranges::find(tests, kMainTestset, TestsetOf);
  ASSIGN_OR_RETURN(const v1::Limits usual,
                   LimitsOfTestset((main == tests.end() ? tests[0] : *main).parent().parent()));
  *task.description.mutable_limits() = usual;
  for (size_t i = 0; i < tests.size(); ++i) {
    ASSIGN_OR_RETURN(const v1::Limits own, LimitsOfTestset(tests[i].parent().parent()));
    TestSettings& settings = task.tests[i].settings;
    settings.time_factor =
        absl::FDivDuration(FromProto(own.cpu_time()), FromProto(usual.cpu_time()));
    settings.memory_factor =
        static_cast<double>(own.memory_bytes()) / static_cast<double>(usual.memory_bytes());
  }
  return absl::OkStatus();
}

// Returns what the group is worth.
absl::StatusOr<double> ApplyPolicy(Node described, const Group& root, Group& group, Task& task) {
  for (const Node dependency : described.child("dependencies").children("dependency")) {
    const std::string name = dependency.attribute("group").value();
    if (std::ranges::count(root.members, name, &Group::name) == 0) {
      return PolygonError(
          absl::StrCat("group ", group.name, " depends on ", Quote(name), ", which has no tests"));
    }
    group.requirements.push_back(name);
  }
  double worth = 0;
  for (const Group& test : group.members) worth += test.score_if_passed;
  const std::string_view policy = described.attribute("points-policy").as_string("each-test");
  const bool all_or_nothing = policy == "complete-group";
  if (!all_or_nothing && policy != "each-test") {
    return PolygonError(Quote(policy) + " is not a points-policy: complete-group or each-test");
  }
  ASSIGN_OR_RETURN(const std::optional<double> stated, NumberIn(described, "points"));
  if (stated > 0 && std::abs(*stated - worth) > 1e-6 * *stated) {
    if (!all_or_nothing || worth > 0) {
      return PolygonError(absl::StrCat("group ", group.name, " has ", *stated,
                                       " points, and its tests have ", worth));
    }
    worth = *stated;
  }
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

absl::StatusOr<bool> HasPoints(Node testset) {
  for (const auto& part : testset.select_nodes("tests/test | groups/group")) {
    ASSIGN_OR_RETURN(const std::optional<double> points, NumberIn(part.node(), "points"));
    if (points > 0) return true;
  }
  return false;
}

absl::Status CheckDescribedGroups(Node testset, const Group& root) {
  std::set<std::string> names;
  for (const Node described : testset.child("groups").children("group")) {
    const std::string name = described.attribute("name").value();
    if (!names.insert(name).second) return PolygonError("group " + name + " is given twice");
    ASSIGN_OR_RETURN(const std::optional<double> points, NumberIn(described, "points"));
    if (points > 0 && std::ranges::count(root.members, name, &Group::name) == 0) {
      return PolygonError("group " + name + " has points and no tests");
    }
  }
  return absl::OkStatus();
}

// Moves each group behind those that it depends on, and otherwise keeps their order.
absl::Status SortByDependencies(std::vector<Group>& groups) {
  std::set<std::string> placed;
  const auto is_placed = [&](const std::string& name) { return placed.contains(name); };
  for (auto next = groups.begin(); next != groups.end(); ++next) {
    const auto ready = std::find_if(next, groups.end(), [&](const Group& group) {
      return std::ranges::all_of(group.requirements, is_placed);
    });
    if (ready == groups.end()) {
      return PolygonError("group " + next->name + " needs groups that depend on each other");
    }
    std::rotate(next, ready, ready + 1);
    placed.insert(next->name);
  }
  return absl::OkStatus();
}

// The tests of other testsets form a group each, which is worth nothing.
absl::Status ReadScoring(Node scored, std::span<const Node> tests, Task& task) {
  Group& root = task.groups = {.accept_if_any = true, .stop_at_failure = false};
  for (int index = 0; const Node test : tests) {
    const bool is_scored = test.parent().parent() == scored;
    const std::string name = is_scored ? test.attribute("group").value() : TestsetOf(test) + "/";
    auto group = std::ranges::find(root.members, name, &Group::name);
    if (group == root.members.end()) group = root.members.insert(group, {.name = name});
    ASSIGN_OR_RETURN(const std::optional<double> points, NumberIn(test, "points"));
    group->members.push_back(
        {.test = index++, .score_if_passed = is_scored ? points.value_or(0) : 0});
  }
  RETURN_IF_ERROR(CheckDescribedGroups(scored, root));
  double total = 0;
  for (Group& group : root.members) {
    const Node described =
        scored.child("groups").find_child_by_attribute("name", group.name.c_str());
    ASSIGN_OR_RETURN(const double worth, ApplyPolicy(described, root, group, task));
    total += worth;
  }
  task.description.mutable_scoring()->set_max_score(total);
  return SortByDependencies(root.members);
}

// The testset whose points count. Null if none has any.
absl::StatusOr<Node> ChooseScored(std::span<const Node> with_points, Task& task) {
  if (with_points.size() <= 1) return with_points.empty() ? Node() : with_points[0];
  const auto main =
      std::ranges::find(with_points, std::string_view(kMainTestset),
                        [](Node testset) { return testset.attribute("name").value(); });
  if (main == with_points.end())
    return PolygonError("several testsets have points, and none of them is named tests");
  task.left_out.emplace_back("only the points of the testset tests count");
  return *main;
}

}  // namespace

std::string TestsetOf(Node test) { return test.parent().parent().attribute("name").value(); }

absl::StatusOr<PolygonTests> ReadPolygonTests(PackageFiles& files, Node judging, Task& task) {
  PolygonTests read;
  std::vector<Node> with_points;
  std::set<std::string> names;
  for (const Node testset : judging.children("testset")) {
    const std::string name = testset.attribute("name").value();
    if (name.empty() || !names.insert(name).second) {
      return PolygonError("each <testset> needs a name of its own");
    }
    if (name != kMainTestset && !testset.child("input-path-pattern")) {
      task.left_out.push_back("the testset " + name + " is not run: it names no files");
      continue;
    }
    int count = 0;
    for (const Node test : testset.child("tests").children("test")) {
      RETURN_IF_ERROR(ReadTest(files, test, ++count, read.generators, task));
      read.nodes.push_back(test);
    }
    ASSIGN_OR_RETURN(const std::optional<double> declared, NumberIn(testset, "test-count"));
    if (declared && *declared != count) {
      return PolygonError(
          absl::StrCat("<test-count> is ", *declared, ", and ", count, " are listed"));
    }
    ASSIGN_OR_RETURN(const bool has_points, HasPoints(testset));
    if (count > 0 && has_points) with_points.push_back(testset);
  }
  RETURN_IF_ERROR(ReadLimitsOfTests(read.nodes, task));
  ASSIGN_OR_RETURN(const Node scored, ChooseScored(with_points, task));
  task.usual_settings = SettingsFor(kMainTestset, {});
  if (scored) {
    RETURN_IF_ERROR(ReadScoring(scored, read.nodes, task));
  } else {
    AddTests(task.groups, 0, static_cast<int>(task.tests.size()));
  }
  if (!task.programs.scorer) return read;
  // The scorer gets every result that the groups allow, and alone knows the best score.
  task.groups.verdicts = Group::Verdicts::kAlwaysAccept;
  task.groups.stop_at_failure = false;
  task.description.mutable_scoring()->clear_max_score();
  return read;
}

}  // namespace assay
