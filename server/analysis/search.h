#ifndef SERVER_ANALYSIS_SEARCH_H_
#define SERVER_ANALYSIS_SEARCH_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/analysis/input_runner.h"
#include "server/task/task.h"
namespace assay {

// The inputs of a search go from the smallest size to the largest, again and again.
Recipe NthRecipe(uint64_t first_seed, int64_t n);

struct FailingInput {
  InputResult result;
  // One of these says where the input came from.
  std::optional<Recipe> recipe;
  std::string test;
};

struct SearchResult {
  int64_t input_count = 0;
  // How many of them were the problem's own tests.
  int64_t test_count = 0;
  std::optional<FailingInput> failing;
  // Inputs on which the problem's own programs failed, and the first such failure.
  int64_t unusable_count = 0;
  absl::Status unusable;
};

struct SearchPlan {
  uint64_t seed = 0;
  absl::Duration budget;
  int threads = 1;
  // Told the number of inputs so far, by one thread at a time.
  std::function<void(int64_t)> counted;
};

// Runs generated inputs until one fails or the budget is spent. The problem's own tests get the
// last quarter of it, or all if there is no generator.
absl::StatusOr<SearchResult> Search(const InputRunner& inputs, const TestRunner& program,
                                    const SearchPlan& plan);

}  // namespace assay

#endif  // SERVER_ANALYSIS_SEARCH_H_
