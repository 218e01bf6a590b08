#include "server/formats/polygon/polygon.h"

#include <algorithm>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/formats/code.h"
#include "server/formats/polygon/tests.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

using Node = pugi::xml_node;

absl::Status Unsupported(std::string_view feature) {
  return PolygonError(absl::StrCat(feature, " is not supported"));
}

absl::Status RefuseUnsupported(Node problem) {
  const Node judging = problem.child("judging");
  for (const char* stream : {"input-file", "output-file"}) {
    const std::string_view file = judging.attribute(stream).value();
    if (file.empty() || file == "stdin" || file == "stdout") continue;
    return Unsupported(absl::StrCat("a file in place of a standard stream (", stream, ")"));
  }
  if (judging.attribute("run-count").as_int(1) > 1) return Unsupported("a run-count above 1");
  if (problem.select_node("files/resources/file/assets/asset[@name='solution']")) {
    return Unsupported("a resource that is compiled into solutions (a grader)");
  }
  if (problem.select_node("assets/scorer")) return Unsupported("a scorer");
  return absl::OkStatus();
}

// From an element with a <source path="..." type="..."/>.
absl::StatusOr<Code> ReadSource(PackageFiles& files, Node program) {
  const Node source = program.child("source");
  if (!source) return PolygonError(absl::StrCat("a <", program.name(), "> has no <source>"));
  ASSIGN_OR_RETURN(Code code, ReadCode(files, source.attribute("path").value(), "files"));
  const std::string_view type = source.attribute("type").value();
  if (type.starts_with("python.pypy3")) code.languages = {"pypy", "python"};
  if (type == "python.2" || type.starts_with("python.pypy2")) code.languages = {"python2"};
  return code;
}

std::vector<Expectation> ExpectationsFor(std::string_view tag) {
  constexpr v1::Verdict kRight = v1::VERDICT_ACCEPTED;
  constexpr v1::Verdict kSlow = v1::VERDICT_TIME_LIMIT_EXCEEDED;
  constexpr v1::Verdict kLarge = v1::VERDICT_MEMORY_LIMIT_EXCEEDED;
  const auto fails_with = [](Verdicts verdicts) {
    Verdicts permitted = verdicts;
    permitted.insert(v1::VERDICT_ACCEPTED);
    return std::vector<Expectation>{{.permitted = permitted, .required = std::move(verdicts)}};
  };
  if (tag == "main" || tag == "accepted") return {{.overall = {kRight}}};
  if (tag == "rejected") {
    Verdicts failures = AnyFailure();
    failures.insert(v1::VERDICT_PARTIALLY_ACCEPTED);
    return {{.overall = failures}};
  }
  if (tag == "wrong-answer" || tag == "presentation-error") {
    return fails_with({v1::VERDICT_WRONG_ANSWER, v1::VERDICT_PARTIALLY_ACCEPTED});
  }
  if (tag == "time-limit-exceeded") return fails_with({kSlow});
  if (tag == "memory-limit-exceeded") return fails_with({kLarge});
  if (tag == "time-limit-exceeded-or-memory-limit-exceeded") return fails_with({kSlow, kLarge});
  if (tag == "time-limit-exceeded-or-accepted") return {{.permitted = {kRight, kSlow}}};
  return {};
}

absl::Status ReadAssets(PackageFiles& files, Node assets, Task& task) {
  if (const Node checker = assets.child("checker")) {
    ASSIGN_OR_RETURN(task.programs.checkers.emplace_back(), ReadSource(files, checker));
  }
  if (const Node interactor = assets.child("interactor")) {
    ASSIGN_OR_RETURN(task.programs.interactor, ReadSource(files, interactor));
  }
  for (const auto& validator : assets.select_nodes("validator | validators/validator")) {
    ASSIGN_OR_RETURN(task.programs.validators.emplace_back(), ReadSource(files, validator.node()));
  }
  for (const Node solution : assets.child("solutions").children("solution")) {
    const std::string tag = solution.attribute("tag").value();
    ASSIGN_OR_RETURN(const Code code, ReadSource(files, solution));
    if (tag == "main") task.programs.references.push_back(code);
    task.solutions.push_back({.code = code, .label = tag, .expectations = ExpectationsFor(tag)});
  }
  if (assets.select_node(".//testset/tests/test")) {
    task.left_out.emplace_back("the tests of the checker and the validator are not run");
  }
  return absl::OkStatus();
}

// Only those that tests call: the others may be in any language, or absent.
absl::Status ReadGenerators(PackageFiles& files, Node problem, std::span<const std::string> names,
                            Task& task) {
  const auto executables = problem.child("files").child("executables").children("executable");
  for (const std::string& name : names) {
    const auto found = std::find_if(executables.begin(), executables.end(), [&](Node executable) {
      return Path(executable.child("source").attribute("path").value()).stem() == name;
    });
    if (found == executables.end()) return PolygonError("there is no generator " + Quote(name));
    ASSIGN_OR_RETURN(task.programs.generators.emplace_back(), ReadSource(files, *found));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Task> ReadPolygon(PackageFiles& files) {
  ASSIGN_OR_RETURN(const std::string text, files.Read("problem.xml"));
  // The tree takes some sixty bytes for each element and attribute.
  constexpr int64_t kMaxNodes = 500'000;
  if (std::ranges::count(text, '<') + std::ranges::count(text, '=') > kMaxNodes) {
    return PolygonError(absl::StrCat("it has more than ", kMaxNodes, " tags and attributes"));
  }
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    const auto line = 1 + std::ranges::count(text.substr(0, parsed.offset), '\n');
    return PolygonError(absl::StrCat("line ", line, ": ", parsed.description()));
  }
  const Node problem = document.child("problem");
  const Node judging = problem.child("judging");
  const Node testset = judging.find_child_by_attribute("testset", "name", "tests");
  if (!testset) return PolygonError("there is no <testset> named tests");
  RETURN_IF_ERROR(RefuseUnsupported(problem));

  Task task;
  task.description.set_format("polygon");
  const Node english = problem.child("names").find_child_by_attribute("language", "english");
  task.description.set_title(
      (english ? english : problem.child("names").first_child()).attribute("value").value());
  v1::Limits& limits = *task.description.mutable_limits();
  *limits.mutable_cpu_time() =
      ToProto(absl::Milliseconds(testset.child("time-limit").text().as_llong()));
  limits.set_memory_bytes(testset.child("memory-limit").text().as_llong());
  task.description.add_defines("ONLINE_JUDGE");
  task.programs.points_are_percent =
      judging.select_node("descendant-or-self::*[@treat-points-from-checker-as-percent='true']");

  for (const Node other : judging.children("testset")) {
    if (other == testset) continue;
    task.left_out.push_back(
        absl::StrCat("the testset ", other.attribute("name").value(), " is not run, only tests"));
  }
  RETURN_IF_ERROR(ReadAssets(files, problem.child("assets"), task));
  ASSIGN_OR_RETURN(const std::vector<std::string> called, ReadPolygonTests(files, testset, task));
  RETURN_IF_ERROR(ReadGenerators(files, problem, called, task));
  return task;
}

}  // namespace assay
