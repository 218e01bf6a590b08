#ifndef SERVER_HARDEN_COVER_H_
#define SERVER_HARDEN_COVER_H_

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace assay {

struct CoverChoice {
  std::set<std::string> covers;
  int64_t cost = 0;
};

// The positions of a few choices that cover as much as all do, as far as the limits allow. Each is
// the one that adds most, and of those the cheapest.
std::vector<size_t> ChooseCover(std::span<const CoverChoice> choices, size_t max_count,
                                int64_t max_cost);

}  // namespace assay

#endif  // SERVER_HARDEN_COVER_H_
