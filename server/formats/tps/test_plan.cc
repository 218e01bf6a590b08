#include "server/formats/tps/test_plan.h"

#include <algorithm>
#include <bitset>
#include <set>
#include <span>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "server/status/status.h"
#include "server/text/command_line.h"
#include "server/text/escape.h"

namespace assay {

namespace {

using Words = std::vector<std::string>;
using TestSet = std::bitset<TestPlan::kMaxTests>;

absl::Status ForEachLine(std::string_view text,
                         absl::FunctionRef<absl::Status(std::string_view)> read) {
  for (int number = 1; std::string_view line : absl::StrSplit(text, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && !line.starts_with('#')) {
      if (const absl::Status status = read(line); !status.ok())
        return InContext(absl::StrCat("line ", number), status);
    }
    ++number;
  }
  return absl::OkStatus();
}

absl::Status CheckSize(size_t tests, size_t testsets) {
  if (tests <= TestPlan::kMaxTests && testsets <= TestPlan::kMaxTestsets) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("there may be ", TestPlan::kMaxTests,
                                                 " tests, in ", TestPlan::kMaxTestsets,
                                                 " subtasks and testsets"));
}

class GenDataReader {
 public:
  explicit GenDataReader(bool is_output_only) : is_output_only_(is_output_only) {}

  absl::Status Read(std::string_view line) {
    const Words words = absl::StrSplit(line, absl::ByAsciiWhitespace(), absl::SkipEmpty());
    if (words[0] == "@subtask" || words[0] == "@testset") return Begin(words);
    if (line.starts_with('@') && words[0] != "@include")
      return absl::InvalidArgumentError(Quote(words[0]) + " is not a command");
    if (current_ == nullptr)
      return absl::InvalidArgumentError("a @subtask or @testset must come first");
    return words[0] == "@include" ? Include(std::span(words).subspan(1)) : AddTest(line);
  }

  TestPlan Finish() {
    for (auto& [name, tests] : plan_.subtasks) {
      const TestSet& members = testsets_.at(name);
      for (int test = 0; test < std::ssize(plan_.tests); ++test) {
        if (members[test]) tests.push_back(test);
      }
      std::ranges::sort(tests, {},
                        [&](int test) { return std::string_view(plan_.tests[test].name); });
    }
    return std::move(plan_);
  }

 private:
  absl::Status Begin(const Words& words) {
    if (words.size() < 2) return absl::InvalidArgumentError(words[0] + " needs a name");
    const auto [testset, is_new] = testsets_.try_emplace(words[1]);
    if (!is_new) return absl::InvalidArgumentError(Quote(words[1]) + " is defined twice");
    current_ = &testset->second;
    prefix_ = words[0] == "@subtask" ? absl::StrCat(plan_.subtasks.size()) : words[1];
    if (words[0] == "@subtask") plan_.subtasks[words[1]];
    own_tests_ = 0;
    return CheckSize(0, testsets_.size());
  }

  absl::Status Include(std::span<const std::string> names) {
    for (const std::string& name : names) {
      const auto included = testsets_.find(name);
      if (included == testsets_.end())
        return absl::InvalidArgumentError(Quote(name) + " is no earlier subtask or testset");
      *current_ |= included->second;
    }
    return absl::OkStatus();
  }

  absl::Status AddTest(std::string_view line) {
    const size_t position = plan_.tests.size();
    RETURN_IF_ERROR(CheckSize(position + 1, 0));
    TestPlan::Test test = {.name = is_output_only_
                                       ? absl::StrFormat("%02d", position + 1)
                                       : absl::StrFormat("%.100s-%02d", prefix_, ++own_tests_)};
    if (!names_.insert(test.name).second)
      return absl::InvalidArgumentError("two tests are named " + Quote(test.name));
    ASSIGN_OR_RETURN(test.command, SplitCommand(line));
    plan_.tests.push_back(std::move(test));
    current_->set(position);
    return absl::OkStatus();
  }

  const bool is_output_only_;
  TestPlan plan_;
  std::set<std::string> names_;
  std::map<std::string, TestSet> testsets_;
  TestSet* current_ = nullptr;
  // Of the names of the current testset's tests.
  std::string prefix_;
  int own_tests_ = 0;
};

}  // namespace

absl::StatusOr<TestPlan> ParseMapping(std::string_view text) {
  TestPlan plan;
  std::map<std::string, int> positions;
  std::map<std::string, TestSet> members;
  RETURN_IF_ERROR(ForEachLine(text, [&](std::string_view line) {
    const Words words = absl::StrSplit(line, absl::ByAsciiWhitespace(), absl::SkipEmpty());
    if (words.size() != 2) return absl::InvalidArgumentError("expected a subtask and a test");
    const auto [test, is_new] = positions.try_emplace(words[1], positions.size());
    if (is_new) plan.tests.push_back({.name = words[1]});
    TestSet& known = members[words[0]];
    RETURN_IF_ERROR(CheckSize(positions.size(), members.size()));
    if (!known[test->second]) plan.subtasks[words[0]].push_back(test->second);
    known.set(test->second);
    return absl::OkStatus();
  }));
  return plan;
}

absl::StatusOr<TestPlan> ParseGenData(std::string_view text, bool is_output_only) {
  GenDataReader reader(is_output_only);
  RETURN_IF_ERROR(ForEachLine(text, [&](std::string_view line) { return reader.Read(line); }));
  return reader.Finish();
}

}  // namespace assay
