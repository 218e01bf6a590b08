#ifndef SERVER_RECORDS_HISTOGRAM_H_
#define SERVER_RECORDS_HISTOGRAM_H_

#include <cstdint>

#include "absl/container/btree_map.h"
#include "assay/v1/grader_service.pb.h"

namespace assay {

// Counts durations to three significant digits, so its size does not grow with their number.
class Histogram {
 public:
  void Add(int64_t nanoseconds);
  v1::Distribution Summary() const;

 private:
  int64_t Percentile(int percent) const;

  absl::btree_map<int64_t, int64_t> counts_;
  int64_t count_ = 0;
  int64_t max_ = 0;
};

}  // namespace assay

#endif  // SERVER_RECORDS_HISTOGRAM_H_
