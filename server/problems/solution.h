// A problem's own programs, and what is expected of its labelled solutions.

#ifndef SERVER_PROBLEMS_SOLUTION_H_
#define SERVER_PROBLEMS_SOLUTION_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "assay/v1/submission.pb.h"

namespace assay {

// A program in a package.
struct Code {
  // Its path there: a file or a folder.
  std::string name;
  // The hash of each file, by the name that it has when it is compiled.
  std::map<std::string, std::string> files;
  // The file to start from, if that is known.
  std::string main;
  // The first of these that works here is used. Without any, the extensions choose.
  std::vector<std::string> languages;
};

using Verdicts = std::set<v1::Verdict>;

// An empty part asks nothing.
struct Expectation {
  // Of the whole submission.
  Verdicts overall;

  // The tests that the parts below are about, by position, and what to call them.
  std::optional<std::vector<int>> tests;
  std::string scope;
  // Every test gets one of these, and some test one of those.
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
  // If there are none, it is skipped.
  std::vector<Expectation> expectations;
  // Whether a derived time limit must leave it room.
  bool sets_time_limit = false;
};

}  // namespace assay

#endif  // SERVER_PROBLEMS_SOLUTION_H_
