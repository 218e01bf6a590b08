// The two ways in which the Kattis format scores groups of tests.

#ifndef SERVER_FORMATS_KATTIS_SCORING_H_
#define SERVER_FORMATS_KATTIS_SCORING_H_

#include <optional>
#include <string>
#include <vector>

#include "server/formats/kattis/kattis.h"

namespace assay {

// The keys of testdata.yaml that groups inherit.
struct LegacyGrading {
  void Update(const Settings& yaml);
  // Gives the group, whose members are read, these rules.
  void Apply(const Settings& yaml, Group& group) const;
  // Fails for the settings that would change a verdict in a problem without scores.
  void RefuseInPassFail(const Settings& yaml) const;

  bool stop_at_failure = true;
  bool custom_grader = false;
  std::vector<std::string> flags;
  double accept_score = 1;
  double reject_score = 0;
  std::optional<double> max_score;
};

// Applies the scoring keys of a test_group.yaml to a group whose members are read. Returns what the
// group is worth, if that is bounded.
std::optional<double> ApplyAggregation(const Settings& yaml, Group& group, Task& task);

}  // namespace assay

#endif  // SERVER_FORMATS_KATTIS_SCORING_H_
