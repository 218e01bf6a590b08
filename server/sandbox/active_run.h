#ifndef SERVER_SANDBOX_ACTIVE_RUN_H_
#define SERVER_SANDBOX_ACTIVE_RUN_H_

#include <memory>
#include <optional>
#include <span>

#include "absl/time/clock.h"
#include "server/os/stop_token.h"
#include "server/sandbox/box.h"
#include "server/sandbox/streams.h"

namespace assay {

// A run in progress, whose output is being collected.
class ActiveRun {
 public:
  // Without `output`, stdout is a regular file and is collected too. `box` and `spec` must outlive
  // the result.
  static absl::StatusOr<ActiveRun> Start(Box& box, const RunSpec& spec, int input,
                                         std::optional<int> output = std::nullopt);

  // Waits up to `timeout` for any run to write or end, or for one of `also_read`, then collects the
  // output and the results.
  static absl::Status Poll(std::span<ActiveRun* const> runs,
                           absl::Duration timeout = StopToken::kPollInterval,
                           std::span<const int> also_read = {});

  // Set once the run has ended.
  std::optional<RunResult>& result() { return result_; }
  Box& box() const { return *box_; }

 private:
  ActiveRun(Box& box, const RunSpec& spec, std::optional<OutputFile> output, Capture errors)
      : box_(&box), spec_(&spec), output_(std::move(output)), errors_(std::move(errors)) {}

  absl::Status Update(bool ended);

  Box* box_;
  const RunSpec* spec_;
  std::optional<OutputFile> output_;
  Capture errors_;
  // kOutput or kErrors, once the run has been killed for it.
  Limit exceeded_ = Limit::kNone;
  // Long gaps between updates count as waiting, because a program blocks on a full stderr
  // meanwhile.
  absl::Time last_update_ = absl::Now();
  absl::Duration stalled_;
  std::optional<RunResult> result_;
};

}  // namespace assay

#endif  // SERVER_SANDBOX_ACTIVE_RUN_H_
