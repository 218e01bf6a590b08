// How the results of tests add up to a verdict and a score. Every format's rules come down to this.

#ifndef SERVER_TASK_GROUP_H_
#define SERVER_TASK_GROUP_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "assay/v1/submission.pb.h"

namespace assay {

// One test, or a group of tests and groups.
struct Group {
  enum class Scores { kSum, kMin, kMax, kMean, kAllOrNothing };
  enum class Verdicts { kFirstError, kWorstError, kAlwaysAccept };

  // A position in the problem's tests, or -1 for a group.
  int test = -1;
  // A test's score, unless its checker gives one, or that of a group with kAllOrNothing.
  double score_if_passed = 0;
  double score_if_failed = 0;

  std::string name;
  std::vector<Group> members;
  Scores scores = Scores::kSum;
  // Multiplies the score that its members come to.
  double factor = 1;
  Verdicts verdicts = Verdicts::kFirstError;
  bool accept_if_any = false;
  bool stop_at_failure = true;
  // Whether its result counts toward its parent's. It runs either way.
  bool counts = true;
  // Earlier groups, whose every test must pass for this one to run.
  std::vector<std::string> requirements;
  // Set if the package's own grader decides, in place of `scores` and `verdicts`.
  std::optional<std::vector<std::string>> grader_arguments;
  // A higher score is the jury's error.
  std::optional<double> max_score;
  // The lowest and the highest score that `verify` lets a solution have.
  std::optional<std::pair<double, double>> score_range;
};

// A group whose tests follow from their inputs. A test may be in several.
struct Subtask {
  // Empty for the only subtask of a task that has no others. It has every test but the samples,
  // and takes their mean score in place of the lowest.
  std::string name;
  double points = 0;
};

// The result of a Group.
struct Grade {
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
  double score = 0;
  // Whether every test that counts ran and passed.
  bool all_passed = false;
};

// Appends the tests numbered from `first` to before `end`.
inline void AddTests(Group& group, int first, int end) {
  for (int test = first; test < end; ++test) group.members.push_back({.test = test});
}

}  // namespace assay

#endif  // SERVER_TASK_GROUP_H_
