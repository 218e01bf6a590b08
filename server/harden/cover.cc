#include "server/harden/cover.h"

#include <algorithm>
#include <utility>

namespace assay {

std::vector<size_t> ChooseCover(std::span<const CoverChoice> choices, size_t max_count,
                                int64_t max_cost) {
  std::vector<size_t> chosen;
  std::set<std::string> covered;
  while (chosen.size() < max_count) {
    size_t best = 0;
    std::pair<int64_t, int64_t> best_merit;
    for (size_t i = 0; i < choices.size(); ++i) {
      const int64_t gain = std::ranges::count_if(
          choices[i].covers, [&](auto& item) { return !covered.contains(item); });
      const std::pair merit(gain, -choices[i].cost);
      if (gain == 0 || choices[i].cost > max_cost || merit <= best_merit) continue;
      best = i;
      best_merit = merit;
    }
    if (best_merit.first == 0) break;
    chosen.push_back(best);
    covered.insert(choices[best].covers.begin(), choices[best].covers.end());
    max_cost -= choices[best].cost;
  }
  return chosen;
}

}  // namespace assay
