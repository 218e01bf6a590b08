#include "server/formats/kattis/flat_groups.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace assay {

namespace {

void CollectCountingTests(const Group& group, std::vector<int>& tests) {
  if (!group.counts) return;
  if (group.test >= 0) tests.push_back(group.test);
  for (const Group& member : group.members) CollectCountingTests(member, tests);
}

double BestScore(const Group& group) {
  if (group.test >= 0) return group.score_if_passed;
  if (group.scores == Group::Scores::kAllOrNothing) return group.factor * group.score_if_passed;
  std::vector<double> scores;
  for (const Group& member : group.members) {
    if (member.counts) scores.push_back(BestScore(member));
  }
  if (scores.empty()) return 0;
  if (group.scores == Group::Scores::kMin) return group.factor * std::ranges::min(scores);
  if (group.scores == Group::Scores::kMax) return group.factor * std::ranges::max(scores);
  const double sum = group.factor * std::reduce(scores.begin(), scores.end());
  return group.scores == Group::Scores::kMean ? sum / static_cast<double>(scores.size()) : sum;
}

class Flattener {
 public:
  Flattener(bool has_partial_tests, const std::set<int>& unbounded_tests)
      : has_partial_tests_(has_partial_tests), unbounded_tests_(unbounded_tests) {}

  // What a group inherits.
  struct Place {
    double factor = 1;
    // Whether a failure here still leaves the whole a score.
    bool is_forgiven = false;
    // Of the groups around it, from the outside in.
    std::vector<std::string> names;
    std::vector<std::string> requirements;
  };

  void Add(const Group& group, Place place) {
    if (!group.counts) return;
    if (!group.name.empty()) place.names.push_back(group.name);
    place.requirements.insert(place.requirements.end(), group.requirements.begin(),
                              group.requirements.end());
    place.is_forgiven |= group.accept_if_any || group.verdicts == Group::Verdicts::kAlwaysAccept;
    if (!CanBeFlattened(group, place))
      flat_.inexact.push_back(group.name.empty() ? "the whole" : group.name);
    if (group.scores == Group::Scores::kMin || group.scores == Group::Scores::kAllOrNothing) {
      FlatGroup& flat = Open(place);
      CollectCountingTests(group, flat.tests);
      flat.worth = place.factor * BestScore(group);
      if (has_partial_tests_ && group.scores == Group::Scores::kMin) {
        flat.scores = FlatGroup::Scores::kMin;
        flat.is_unbounded = IsUnbounded(group);
      }
    } else {
      AddMembers(group, std::move(place));
    }
  }

  FlatGroups Take() { return std::move(flat_); }

 private:
  bool IsUnbounded(const Group& group) const {
    return group.counts &&
           (unbounded_tests_.contains(group.test) ||
            std::ranges::any_of(group.members, [&](auto& member) { return IsUnbounded(member); }));
  }

  // Whether the group's score is the one that its flat form gives.
  bool CanBeFlattened(const Group& group, const Place& place) const {
    const auto earns = [&](const Group& member) {
      return member.counts && (BestScore(member) != 0 || IsUnbounded(member));
    };
    const bool has_several = std::ranges::count_if(group.members, earns) > 1;
    if (group.grader_arguments || std::ranges::any_of(group.members, [](auto& member) {
          return member.test >= 0 && member.score_if_failed != 0;
        }))
      return false;
    if (group.scores == Group::Scores::kAllOrNothing || !has_several) return true;
    if (group.scores == Group::Scores::kMin)
      return std::ranges::all_of(group.members, [](auto& member) { return member.test >= 0; });
    return group.scores != Group::Scores::kMax && !group.stop_at_failure && place.is_forgiven;
  }

  // A sum gives its tests equal shares, so each run of tests of one worth is a group.
  void AddMembers(const Group& group, Place place) {
    place.factor *= group.factor;
    if (group.scores != Group::Scores::kSum) {
      place.factor /= static_cast<double>(
          std::max<ptrdiff_t>(1, std::ranges::count(group.members, true, &Group::counts)));
    }
    const Group* previous = nullptr;
    for (const Group& member : group.members) {
      if (!member.counts) continue;
      if (member.test < 0) {
        Add(member, place);
        if (group.stop_at_failure && !member.name.empty())
          place.requirements.push_back(member.name);
      } else {
        const bool continues = previous != nullptr && previous->test >= 0 &&
                               previous->score_if_passed == member.score_if_passed;
        FlatGroup& flat = continues ? flat_.groups.back() : Open(place);
        flat.tests.push_back(member.test);
        flat.worth = member.score_if_passed * place.factor * static_cast<double>(flat.tests.size());
        flat.is_unbounded |= IsUnbounded(member);
        if (flat.worth != 0 || flat.is_unbounded) flat.scores = FlatGroup::Scores::kSum;
      }
      previous = &member;
    }
  }

  FlatGroup& Open(const Place& place) {
    FlatGroup flat = {.name = place.names.empty() ? "tests" : place.names.back()};
    std::set<size_t> required;
    for (const std::string& name : place.requirements) {
      flat.requires_samples |= name == "sample" && !parts_.contains(name);
      if (!parts_.contains(name)) continue;
      for (const size_t part : parts_[name]) required.insert(PassFailFormOf(part));
    }
    flat.requirements.assign(required.begin(), required.end());
    for (const std::string& name : place.names) parts_[name].push_back(flat_.groups.size());
    return flat_.groups.emplace_back(std::move(flat));
  }

  // Only a pass-fail group can be required, so any other gets a copy that is worth nothing.
  size_t PassFailFormOf(size_t position) {
    if (flat_.groups[position].scores == FlatGroup::Scores::kPassFail) return position;
    const auto [known, is_new] = copies_.try_emplace(position, flat_.groups.size());
    if (!is_new) return known->second;
    FlatGroup copy = flat_.groups[position];
    copy.name += "-passed";
    copy.scores = FlatGroup::Scores::kPassFail;
    copy.worth = 0;
    copy.is_unbounded = false;
    flat_.groups.push_back(std::move(copy));
    return known->second;
  }

  const bool has_partial_tests_;
  const std::set<int>& unbounded_tests_;
  FlatGroups flat_;
  // The flat groups that make up each named one.
  std::map<std::string, std::vector<size_t>> parts_;
  std::map<size_t, size_t> copies_;
};

}  // namespace

FlatGroups FlattenGroups(const Group& root, bool has_partial_tests,
                         const std::set<int>& unbounded_tests) {
  Flattener flattener(has_partial_tests, unbounded_tests);
  flattener.Add(root, {});
  return flattener.Take();
}

}  // namespace assay
