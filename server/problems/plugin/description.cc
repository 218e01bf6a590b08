#include "server/problems/plugin/description.h"

#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "server/compare/parse_rules.h"
#include "server/problems/id.h"
#include "server/problems/limits.h"
#include "server/problems/problem.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

constexpr int kMaxTests = 10'000;

absl::Status CheckTests(const v1::SolverResponse::Describe& reply, const v1::Problem& problem) {
  if (problem.tests().empty() || problem.tests_size() > kMaxTests) {
    return absl::InternalError(absl::StrCat("it must have 1 to ", kMaxTests, " samples and tests"));
  }
  std::set<std::string_view> names;
  for (const std::string& name : problem.tests()) {
    RETURN_IF_ERROR(CheckTestName(name));
    if (!names.insert(name).second) return absl::InternalError("it has two tests named " + name);
  }
  for (const auto& test : reply.tests()) {
    const int size = test.generate().size();
    if (!test.has_input() && (size < 1 || size > Problem::kFullSize)) {
      return absl::InternalError(
          absl::StrCat("its test ", test.name(), " needs an input, or a size from 1 to 100"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Problem> DescribePlugin(std::string_view id, std::string_view file_hash,
                                           const v1::SolverResponse::Describe& reply) {
  RETURN_IF_ERROR(ParseRules(reply.comparison()).status());

  v1::Problem problem;
  problem.set_id(id);
  problem.set_title(Printable(reply.title(), 200));
  problem.set_summary(PrintableLines(reply.summary(), 10'000));
  problem.set_revision(Sha256()
                           .AddField(file_hash)
                           .AddField(reply.SerializeAsString())
                           .Finish()
                           .substr(0, Problem::kRevisionLength));
  *problem.mutable_limits() = reply.limits();
  problem.mutable_limits()->mutable_cpu_time();  // There are no solutions to derive it from.
  if (reply.has_checker()) {
    problem.mutable_checker();
  } else {
    *problem.mutable_comparison() = reply.comparison();
  }
  *problem.mutable_samples() = reply.samples();
  for (int i = 1; i <= reply.samples_size(); ++i) problem.add_tests(absl::StrCat("sample-", i));
  for (const auto& test : reply.tests()) problem.add_tests(test.name());
  problem.set_test_count(problem.tests_size());
  problem.set_format("plugin");
  *problem.mutable_allowances() = reply.allowances();
  *problem.mutable_defines() = reply.defines();
  AddHouseRules(problem);
  RETURN_IF_ERROR(CheckTests(reply, problem));
  RETURN_IF_ERROR(CheckLimits(problem));
  return problem;
}

}  // namespace assay
