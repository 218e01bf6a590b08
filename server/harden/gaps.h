#ifndef SERVER_HARDEN_GAPS_H_
#define SERVER_HARDEN_GAPS_H_

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/inputs/shape.h"
#include "server/task/test.h"

namespace assay {

// Keeps inputs that have something which none of the problem's tests has: a size, a bound, a
// pattern or a kind of answer; and some random ones if it has few tests. They catch the wrong
// programs that nobody has sent yet. Thread-safe.
class Gaps {
 public:
  struct Filler {
    Case test;
    std::set<std::string> fills;
  };

  // `shape` may be null. `reference_time` is on the slowest of the tests.
  Gaps(const Shape* shape, const std::vector<Case>& tests, absl::Duration reference_time,
       absl::Duration time_limit);

  void Offer(const Case& test, bool is_generated);

  std::vector<Filler> Fillers();
  // Whether some input is far larger than any test, or far slower.
  bool AreTestsTooSmall();

 private:
  // For each trait, 1 or else how much of it an input has.
  using Measures = std::map<std::string, double>;
  struct Holder {
    Case test;
    Measures measures;
  };

  Measures Measure(const Case& test) const;
  // The generator's first, and with as many different answers as there are.
  void AddRandomInputs(std::vector<Filler>& fillers) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Shape* const shape_;
  const absl::Duration time_limit_;
  const int lacking_tests_;
  // The most that any of the problem's tests has.
  Measures known_;
  absl::Mutex mutex_;
  // By trait.
  std::map<std::string, std::shared_ptr<const Holder>> holders_ ABSL_GUARDED_BY(mutex_);
  // Small inputs, by whether they were drawn and by the hash of their answer.
  std::map<std::pair<bool, size_t>, std::vector<Case>> by_answer_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace assay

#endif  // SERVER_HARDEN_GAPS_H_
