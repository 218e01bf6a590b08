// A task's labelled solutions, and what is expected of them.

#ifndef SERVER_TASK_SOLUTION_H_
#define SERVER_TASK_SOLUTION_H_

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "assay/v1/submission.pb.h"
#include "server/task/code.h"

namespace assay {

using Verdicts = std::set<v1::Verdict>;

// An empty field sets no condition.
struct Expectation {
  // Of the whole submission.
  Verdicts overall;

  // The tests that the parts below are about, by position, and what to call them.
  std::optional<std::vector<int>> tests;
  std::string scope;
  // Every test gets a permitted verdict, and some test gets a required one.
  Verdicts permitted;
  Verdicts required;
  // Some test's reason has this in it.
  std::string message;
  // The lowest and the highest. With a scope, they are of the group of that name.
  std::optional<std::pair<double, double>> score;
};

struct Solution {
  Code code;
  std::string label;
  // `verify` skips a solution that has none.
  std::vector<Expectation> expectations;
  // Whether its running time counts when a time limit is derived.
  bool sets_time_limit = false;
};

}  // namespace assay

#endif  // SERVER_TASK_SOLUTION_H_
