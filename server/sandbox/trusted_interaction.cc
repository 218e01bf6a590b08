#include "server/sandbox/trusted_interaction.h"

#include <array>
#include <thread>
#include <utility>

#include "absl/synchronization/notification.h"
#include "server/sandbox/active_run.h"
#include "server/sandbox/channel.h"

namespace assay {
namespace {

// One run of a program, with its interactor on another thread.
class TrustedConversation {
 public:
  TrustedConversation(Channel to_program, Channel to_interactor)
      : to_program_(std::move(to_program)), to_interactor_(std::move(to_interactor)) {}

  // Returns once the interactor has, too.
  absl::StatusOr<RunResult> Run(Box& box, const RunSpec& spec, TrustedInteractor interactor,
                                const StopToken& stop) {
    absl::Notification ready;
    const auto start_program = [&] { ready.Notify(); };
    const std::jthread thread([&] {
      ending_ = interactor({.from_program = std::move(to_interactor_.pipe.read_end),
                            .to_program = std::move(to_program_.pipe.write_end),
                            .wall_time = spec.limits.wall_time,
                            .start_program = start_program});
      interactor_ended_.Notify();
      if (!ready.HasBeenNotified()) ready.Notify();
    });
    ready.WaitForNotification();
    absl::StatusOr<ActiveRun> program = ActiveRun::Start(box, spec, to_program_.pipe.read_end.get(),
                                                         to_interactor_.pipe.write_end.get());
    const absl::Status awaited = program.ok() ? AwaitProgram(*program, stop) : program.status();
    if (program.ok() && !awaited.ok()) box.Kill();
    to_interactor_.pipe.write_end.Close();
    while (!interactor_ended_.WaitForNotificationWithTimeout(
        to_program_.Discard() ? absl::ZeroDuration() : absl::Milliseconds(1))) {
    }
    RETURN_IF_ERROR(awaited);
    return *std::move(program->result());
  }

  const absl::StatusOr<TrustedEnding>& ending() const { return ending_; }

 private:
  absl::Status AwaitProgram(ActiveRun& program, const StopToken& stop) {
    absl::Duration timeout = StopToken::kPollInterval;
    for (const std::array runs = {&program}; !program.result();) {
      RETURN_IF_ERROR(stop.Check());
      if (interactor_ended_.HasBeenNotified()) {
        if (!ending_.ok() || !ending_->approves) program.box().Kill();
        timeout = absl::Microseconds(to_interactor_.Discard() ? 0 : 500);
      }
      RETURN_IF_ERROR(ActiveRun::Poll(runs, timeout));
    }
    if (interactor_ended_.HasBeenNotified()) return absl::OkStatus();
    return CheckPipeSizes(*program.result(), to_program_, to_interactor_);
  }

  Channel to_program_;
  Channel to_interactor_;
  absl::StatusOr<TrustedEnding> ending_;
  absl::Notification interactor_ended_;
};

}  // namespace

absl::StatusOr<RunResult> RunTrustedInteraction(Sandbox& sandbox, const RunSpec& program,
                                                TrustedInteractor interactor,
                                                const StopToken& stop) {
  return RetryIfStarved([&](int wall_factor) -> absl::StatusOr<RunResult> {
    RunSpec stretched = program;
    stretched.limits.wall_time *= wall_factor;
    absl::StatusOr<TrustedEnding> ending;
    const auto run = [&](Sandbox::Slot& boxes) -> absl::StatusOr<RunResult> {
      ASSIGN_OR_RETURN(Channel to_program, Channel::Open());
      ASSIGN_OR_RETURN(Channel to_interactor, Channel::Open());
      TrustedConversation conversation(std::move(to_program), std::move(to_interactor));
      absl::StatusOr<RunResult> ran = conversation.Run(*boxes[0], stretched, interactor, stop);
      ending = conversation.ending();
      return ran;
    };
    ASSIGN_OR_RETURN(RunResult result, sandbox.WithBoxes(1, program, run, stop));
    RETURN_IF_ERROR(ending.status());
    AddInteractorsTime(ending->times, wall_factor, result);
    return result;
  });
}

}  // namespace assay
