// Format 2025-09 has one level of groups, whose scores add up. This brings any tree into that form.

#ifndef SERVER_FORMATS_KATTIS_FLAT_GROUPS_H_
#define SERVER_FORMATS_KATTIS_FLAT_GROUPS_H_

#include <set>
#include <string>
#include <vector>

#include "server/task/group.h"

namespace assay {

struct FlatGroup {
  enum class Scores { kPassFail, kMin, kSum };

  std::string name;
  std::vector<int> tests;
  Scores scores = Scores::kPassFail;
  double worth = 0;
  // Whether its tests may get any score. Then `worth` is what they get without one.
  bool is_unbounded = false;
  // Earlier groups, by position. All of them are kPassFail.
  std::vector<size_t> requirements;
  bool requires_samples = false;
};

struct FlatGroups {
  std::vector<FlatGroup> groups;
  // The names of the tree's groups whose rules these only come close to.
  std::vector<std::string> inexact;
};

// With `has_partial_tests`, a test may pass with less than its full score. The `unbounded_tests`
// may get any.
FlatGroups FlattenGroups(const Group& root, bool has_partial_tests,
                         const std::set<int>& unbounded_tests = {});

}  // namespace assay

#endif  // SERVER_FORMATS_KATTIS_FLAT_GROUPS_H_
