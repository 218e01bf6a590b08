#include "server/records/histogram.h"

#include <algorithm>
#include <array>
#include <utility>

#include "server/wire/time.h"

namespace assay {
namespace {

// Ten bins of about equal ratio make a decade.
std::pair<int64_t, int64_t> BinOf(int64_t nanoseconds) {
  constexpr std::array<int64_t, 11> kEdges = {100, 125, 160, 200, 250, 315,
                                              400, 500, 630, 800, 1000};
  if (nanoseconds < kEdges.front()) return {0, kEdges.front()};
  int64_t unit = 1;
  while (nanoseconds / unit >= kEdges.back()) unit *= 10;
  const auto* end = std::ranges::upper_bound(kEdges, nanoseconds / unit);
  return {end[-1] * unit, *end * unit};
}

}  // namespace

void Histogram::Add(int64_t nanoseconds) {
  int64_t unit = 1;
  while (nanoseconds / unit >= 1000) unit *= 10;
  ++counts_[nanoseconds / unit * unit];
  ++count_;
  max_ = std::max(max_, nanoseconds);
}

v1::Distribution Histogram::Summary() const {
  v1::Distribution summary;
  if (count_ == 0) return summary;
  summary.set_count(count_);
  *summary.mutable_p50() = ToProto(absl::Nanoseconds(Percentile(50)));
  *summary.mutable_p95() = ToProto(absl::Nanoseconds(Percentile(95)));
  *summary.mutable_p99() = ToProto(absl::Nanoseconds(Percentile(99)));
  *summary.mutable_max() = ToProto(absl::Nanoseconds(max_));
  int64_t bin_end = 0;
  for (const auto& [value, count] : counts_) {
    if (value >= bin_end) {
      const auto [start, end] = BinOf(value);
      v1::Distribution::Bin& added = *summary.add_bins();
      *added.mutable_start() = ToProto(absl::Nanoseconds(start));
      *added.mutable_end() = ToProto(absl::Nanoseconds(bin_end = end));
    }
    v1::Distribution::Bin& bin = *summary.mutable_bins()->rbegin();
    bin.set_count(bin.count() + count);
  }
  return summary;
}

int64_t Histogram::Percentile(int percent) const {
  int64_t seen = 0;
  for (const auto& [value, count] : counts_) {
    seen += count;
    if (seen * 100 >= count_ * percent) return value;
  }
  return max_;
}

}  // namespace assay
