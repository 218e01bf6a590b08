#include "server/testing/fake_jury.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "server/testing/tasks.h"

namespace assay {
namespace {

template <typename T>
absl::StatusOr<T> TakeFirst(std::deque<absl::StatusOr<T>>& script) {
  if (script.empty()) return absl::InternalError("no result is scripted for the jury");
  absl::StatusOr<T> first = std::move(script.front());
  script.pop_front();
  return first;
}

}  // namespace

absl::StatusOr<Case> FakeJury::MakeTest(const Test& test, const StopToken& stop) {
  ASSIGN_OR_RETURN(
      Case made,
      InContext("test " + test.name, Solve({TextOf(std::get<Content>(test.input))}, stop).front()));
  made.settings = &test.settings;
  return made;
}

Results<Case> FakeJury::Solve(std::vector<std::string> inputs, const StopToken& stop) {
  Results<Case> cases;
  for (const std::string& input : inputs) {
    const Case test = {.input = Content::Own(input), .answer = Content::Own(input)};
    const absl::Status valid = Validate(test, stop);
    cases.push_back(valid.ok() ? absl::StatusOr<Case>(test) : valid);
  }
  return cases;
}

absl::Status FakeJury::Validate(const Case& test, const StopToken& /*stop*/) {
  if (TextOf(test.input).starts_with("bad")) return absl::InvalidArgumentError("the input is bad");
  return absl::OkStatus();
}

absl::StatusOr<Generated> FakeJury::Generate(const Recipe& recipe, const StopToken& /*stop*/) {
  return Generated{.input = absl::StrCat(recipe.seed, "\n")};
}

Results<CheckResult> FakeJury::Check(std::span<const OutputToCheck> outputs,
                                     const StopToken& /*stop*/) {
  Results<CheckResult> results;
  while (results.size() < outputs.size()) results.push_back(TakeFirst(check_results));
  return results;
}

absl::StatusOr<CheckedRun> FakeJury::Interact(const Case& /*test*/, const RunSpec& /*program*/,
                                              const StopToken& /*stop*/) {
  return TakeFirst(interactions);
}

absl::StatusOr<InputFacts> FakeJury::Inspect(const Test& test, const StopToken& stop) {
  ASSIGN_OR_RETURN(const Case made, MakeTest(test, stop));
  InputFacts facts;
  for (const char position : TextOf(made.input)) {
    if (absl::ascii_isdigit(position)) facts.subtasks.push_back(position - '0');
  }
  if (const auto found = bounds.find(test.name); found != bounds.end())
    facts.bounds = found->second;
  return facts;
}

absl::StatusOr<Grade> FakeJury::GradeGroup(const Group& /*group*/, std::span<const Grade> members,
                                           const StopToken& /*stop*/) {
  graded_members.assign(members.begin(), members.end());
  return TakeFirst(grades);
}

}  // namespace assay
