#include "solvers/sdk/bounds_log.h"

#include <algorithm>
#include <cmath>

#include "solvers/sdk/plain_decimal.h"

namespace assay::sdk::internal {
namespace {

// A plugin may give each element a name of its own.
constexpr size_t kMostNames = 1000;

std::string BoundText(Exact bound) {
  return bound == std::floor(bound) ? WithDecimals(bound, 0)
                                    : PlainDecimal(static_cast<double>(bound));
}

}  // namespace

std::vector<Solver::Bound> BoundsLog::bounds() const {
  std::vector<Solver::Bound> bounds;
  for (const auto& [name, range] : ranges_) {
    bounds.push_back(
        {.name = name, .value = BoundText(range.min), .reached = range.lowest_value == range.min});
    bounds.push_back({.name = name,
                      .is_upper = true,
                      .value = BoundText(range.max),
                      .reached = range.highest_value == range.max});
  }
  return bounds;
}

void BoundsLog::OnWord(std::string_view name, size_t length, size_t min, size_t max) {
  Note(std::string("the length of ").append(name), length, min, max);
}

void BoundsLog::Note(std::string_view name, Exact value, Exact min, Exact max) {
  auto found = ranges_.find(name);
  if (found == ranges_.end()) {
    if (ranges_.size() == kMostNames) return;
    found = ranges_.emplace(name, Range{min, max, value, value}).first;
  }
  Range& range = found->second;
  range.min = std::min(range.min, min);
  range.max = std::max(range.max, max);
  range.lowest_value = std::min(range.lowest_value, value);
  range.highest_value = std::max(range.highest_value, value);
}

}  // namespace assay::sdk::internal
