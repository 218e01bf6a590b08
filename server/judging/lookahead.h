#ifndef SERVER_JUDGING_LOOKAHEAD_H_
#define SERVER_JUDGING_LOOKAHEAD_H_

#include <atomic>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/judging/test_runner.h"
#include "server/os/spare_slots.h"
#include "server/os/stop_token.h"

namespace assay {

// Runs the tests that will probably be asked for next, while slots are spare. Whoever asks gets the
// same results as if each test ran only then. For one thread.
class Lookahead {
 public:
  // Beside others, it is called on a thread of its own.
  using RunTest =
      std::function<absl::StatusOr<TestRun>(int index, bool is_beside_others, const StopToken&)>;

  // `patience` says for how long each test may run beside others. Once one takes longer, tests run
  // alone until one is quick again. A test with none never runs early.
  Lookahead(RunTest run, std::vector<absl::Duration> patience, SpareSlots& spare,
            const StopToken& stop)
      : run_(std::move(run)),
        patience_(std::move(patience)),
        spare_(spare),
        stop_(stop),
        was_asked_(patience_.size()) {}
  Lookahead(const Lookahead&) = delete;
  Lookahead& operator=(const Lookahead&) = delete;
  ~Lookahead();

  // At most once for each test.
  absl::StatusOr<TestRun> Get(int index);

 private:
  struct Running {
    absl::Time start;
    std::jthread thread;
  };
  struct Ended {
    absl::StatusOr<TestRun> run;
    bool was_slow = false;
  };

  Ended Run(int index, bool is_beside_others, const StopToken& stop) const;
  // Nothing if the test has not been started, or ran out of patience before it was asked for.
  std::optional<Ended> Await(int index);
  void Start(int index);
  void CollectEnded();
  void StartMore(int wanted);
  // Whether there is a slot for one more test.
  bool FindSlot();
  // Those that it does not use, and those that other jobs need.
  void GiveBackSlots();
  // Ends the tests at these positions, and forgets that they ran.
  void Abandon(absl::FunctionRef<bool(int)> is_chosen);

  const RunTest run_;
  const std::vector<absl::Duration> patience_;
  SpareSlots& spare_;
  const StopToken& stop_;

  std::vector<bool> was_asked_;
  std::map<int, Ended> ended_;
  // Those in `ended_` that did not pass. What follows one is seldom needed.
  std::set<int> failed_;
  // No test before this one is to be started early.
  int next_ = 0;
  // The job has one slot of its own besides.
  int borrowed_ = 0;
  bool last_was_slow_ = false;

  std::atomic<int> wanted_ = -1;
  absl::Mutex mutex_;
  std::map<int, std::optional<Ended>> uncollected_ ABSL_GUARDED_BY(mutex_);
  std::map<int, Running> running_;
};

}  // namespace assay

#endif  // SERVER_JUDGING_LOOKAHEAD_H_
