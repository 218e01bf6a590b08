// The two files in which a TPS task lists its tests.

#ifndef SERVER_FORMATS_TPS_TEST_PLAN_H_
#define SERVER_FORMATS_TPS_TEST_PLAN_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace assay {

struct TestPlan {
  static constexpr size_t kMaxTests = 10'000;
  static constexpr size_t kMaxTestsets = 200;

  struct Test {
    std::string name;
    // Such as {"gen", "10"} or {"manual", "01.in"}. Empty in a mapping.
    std::vector<std::string> command;
  };

  std::vector<Test> tests;
  // Positions in `tests`, in the order in which the subtask runs them.
  std::map<std::string, std::vector<int>> subtasks;
};

// For tests/mapping and gen/data. An error starts with "line N: " and names the cause.
absl::StatusOr<TestPlan> ParseMapping(std::string_view text);
absl::StatusOr<TestPlan> ParseGenData(std::string_view text, bool is_output_only);

}  // namespace assay

#endif  // SERVER_FORMATS_TPS_TEST_PLAN_H_
