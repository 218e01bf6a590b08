#include "server/store/histogram.h"

#include <algorithm>

#include "server/wire/time.h"

namespace assay {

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
