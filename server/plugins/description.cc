#include "server/plugins/description.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/compare/parse_rules.h"
#include "server/task/id.h"
#include "server/task/limits.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

absl::Status CheckTests(const v1::SolverResponse::Describe& reply, const v1::Problem& problem) {
  if (problem.tests().empty() || problem.tests_size() > kMaxTests) {
    return ProblemError(absl::StrCat("it must have 1 to ", kMaxTests, " samples and tests"));
  }
  std::set<std::string_view> names;
  for (const std::string& name : problem.tests()) {
    RETURN_IF_ERROR(CheckTestName(name));
    if (!names.insert(name).second) return ProblemError("it has two tests named " + name);
  }
  for (const auto& test : reply.tests()) {
    const int size = test.generate().size();
    if (!test.has_input() && (size < 1 || size > kFullSize)) {
      return ProblemError(
          absl::StrCat("its test ", test.name(), " needs an input, or a size from 1 to 100"));
    }
  }
  return absl::OkStatus();
}

std::vector<Test> TestsOf(const v1::SolverResponse::Describe& reply) {
  std::vector<Test> tests;
  for (const v1::Sample& sample : reply.samples()) {
    tests.push_back({.name = absl::StrCat("sample-", tests.size() + 1),
                     .input = Content::Own(CleanInput(sample.input())),
                     .is_sample = true,
                     .sample_position = static_cast<int>(tests.size())});
  }
  for (const auto& described : reply.tests()) {
    Test& test = tests.emplace_back(Test{.name = described.name()});
    if (described.has_input()) {
      test.input = Content::Own(CleanInput(described.input()));
    } else {
      test.input = Recipe{.seed = described.generate().seed(), .size = described.generate().size()};
    }
  }
  return tests;
}

}  // namespace

absl::StatusOr<Task> DescribePlugin(std::string_view id, std::string_view file_hash,
                                    const v1::SolverResponse::Describe& reply) {
  RETURN_IF_ERROR(ParseRules(reply.comparison()).status());

  Task task = {.tests = TestsOf(reply),
               .data_checks = {DataCheck::kSamples, DataCheck::kTests, DataCheck::kGenerator,
                               DataCheck::kSeeds},
               .has_validator = true,
               .has_generator = true};
  AddTests(task.groups, 0, static_cast<int>(task.tests.size()));
  v1::Problem& problem = task.description;
  problem.set_id(id);
  problem.set_title(Printable(reply.title(), 200));
  problem.set_summary(PrintableLines(reply.summary(), 10'000));
  problem.set_revision(Sha256()
                           .AddField(file_hash)
                           .AddField(reply.SerializeAsString())
                           .Finish()
                           .substr(0, kRevisionLength));
  *problem.mutable_limits() = reply.limits();
  problem.mutable_limits()->mutable_cpu_time();  // There are no solutions to derive it from.
  if (reply.has_checker()) {
    problem.mutable_checker();
  } else {
    *problem.mutable_comparison() = reply.comparison();
  }
  *problem.mutable_samples() = reply.samples();
  for (const Test& test : task.tests) problem.add_tests(test.name);
  problem.set_test_count(problem.tests_size());
  problem.set_format("plugin");
  *problem.mutable_allowances() = reply.allowances();
  *problem.mutable_defines() = reply.defines();
  AddJudgeRules(problem);
  if (reply.omit_online_judge()) {
    auto& defines = *problem.mutable_defines();
    defines.erase(std::remove(defines.begin(), defines.end(), kOnlineJudge), defines.end());
  }
  RETURN_IF_ERROR(CheckTests(reply, problem));
  RETURN_IF_ERROR(CheckLimits(problem));
  return task;
}

}  // namespace assay
