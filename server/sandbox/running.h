#ifndef SERVER_SANDBOX_RUNNING_H_
#define SERVER_SANDBOX_RUNNING_H_

#include <memory>
#include <optional>
#include <span>

#include "absl/time/clock.h"
#include "server/os/stop_token.h"
#include "server/sandbox/box.h"
#include "server/sandbox/streams.h"

namespace assay {

// A run in progress, whose output is being collected.
class Running {
 public:
  // Without `output`, stdout is collected too. `box` and `spec` must outlive the result.
  static absl::StatusOr<Running> Start(Box& box, const RunSpec& spec, int input,
                                       std::optional<int> output = std::nullopt);

  // Waits until one of the runs stirs or `patience` is over, and takes in what happened.
  static absl::Status Advance(std::span<Running* const> runs,
                              absl::Duration patience = StopToken::kPollInterval);

  // Set once the run has ended.
  std::optional<RunResult>& result() { return result_; }
  Box& box() const { return *box_; }

 private:
  Running(Box& box, const RunSpec& spec, Capture output, Capture errors)
      : box_(&box), spec_(&spec), output_(std::move(output)), errors_(std::move(errors)) {}

  absl::Status Update(bool ended);

  Box* box_;
  const RunSpec* spec_;
  Capture output_;
  Capture errors_;
  bool flooded_ = false;
  // While this process is held up, so is a program that fills its pipe.
  absl::Time last_update_ = absl::Now();
  absl::Duration stalled_;
  std::optional<RunResult> result_;
};

}  // namespace assay

#endif  // SERVER_SANDBOX_RUNNING_H_
