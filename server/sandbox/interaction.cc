#include "server/sandbox/interaction.h"

#include <array>
#include <optional>

#include "server/sandbox/active_run.h"
#include "server/sandbox/channel.h"
#include "server/sandbox/relay.h"

namespace assay {
namespace {

// Watches a program and its interactor, and decides when each sees the end of its input.
class Conversation {
 public:
  Conversation(ActiveRun& program, ActiveRun& interactor, Channel& to_program,
               Channel& to_interactor, std::optional<Relay>& relay, Approves approves)
      : program_(program),
        interactor_(interactor),
        to_program_(to_program),
        to_interactor_(to_interactor),
        relay_(relay),
        approves_(approves) {}

  absl::StatusOr<Interaction> Await(const StopToken& stop) {
    for (const std::array runs = {&program_, &interactor_};
         !program_.result() || !interactor_.result();) {
      RETURN_IF_ERROR(stop.Check());
      const bool both_run = !program_.result() && !interactor_.result();
      RETURN_IF_ERROR(ActiveRun::Poll(runs,
                                      both_run && !relay_
                                          ? StopToken::kPollInterval
                                          : absl::Microseconds(discarding_ ? 0 : 500),
                                      relay_ ? relay_->Sources() : std::array{-1, -1}));
      if (relay_) relay_->Forward();
      if (both_run && program_.result()) {
        RETURN_IF_ERROR(CheckPipeSizes(*program_.result(), to_program_, to_interactor_));
      }
      if (interactor_.result()) {
        AfterInteractor();
      } else if (program_.result()) {
        AfterProgram();
      } else {
        PassOnClosedOutput();
      }
    }
    return Interaction{.program = *std::move(program_.result()),
                       .interactor = *std::move(interactor_.result()),
                       .interactor_decided = interactor_decided_,
                       .transcript = relay_ ? relay_->Transcript() : ""};
  }

 private:
  // An interactor's output also closes as it ends, and then its exit code says what follows.
  void PassOnClosedOutput() {
    if (!to_program_.pipe.write_end.valid() || !to_program_.WatchedEndIsClosed()) return;
    if (!closed_since_) closed_since_ = absl::Now();
    if (interactor_.box().activity() != Activity::kBusy ||
        absl::Now() - *closed_since_ > kPatienceWhileBusy) {
      to_program_.pipe.write_end.Close();
    }
  }

  void AfterInteractor() {
    discarding_ = to_interactor_.Discard();
    if (std::exchange(interactor_ending_seen_, true)) return;
    if (approves_(*interactor_.result())) {
      to_program_.pipe.write_end.Close();
    } else {
      program_.box().Kill();
    }
  }

  void AfterProgram() {
    // The order matters: an interactor that sleeps, with nothing of its output left to discard
    // afterwards, was not blocked in a write.
    const bool has_read_all =
        to_interactor_.pipe.write_end.valid() && UnreadBytes(to_interactor_.discard_end.get()) == 0;
    Activity activity = has_read_all ? interactor_.box().activity() : Activity::kBusy;
    discarding_ = to_program_.Discard();
    if (discarding_ || !has_read_all) {
      activity = Activity::kBusy;
      quiet_since_.reset();
    } else if (!quiet_since_) {
      quiet_since_ = absl::Now();
    }
    // Threads are sampled one by one, so a single sample could miss one waking another.
    if (std::exchange(last_activity_, activity) != activity) return;
    // An interactor that only sleeps may yet decide, or may be trying to read between naps.
    if (activity == Activity::kAwaitingInput ||
        (activity == Activity::kSleeping && absl::Now() - *quiet_since_ > kPatienceWhileSleeping)) {
      interactor_decided_ = false;
      to_interactor_.pipe.write_end.Close();
    }
  }

  ActiveRun& program_;
  ActiveRun& interactor_;
  Channel& to_program_;
  Channel& to_interactor_;
  std::optional<Relay>& relay_;
  const Approves approves_;
  bool interactor_decided_ = true;
  bool interactor_ending_seen_ = false;
  bool discarding_ = false;
  Activity last_activity_ = Activity::kBusy;
  std::optional<absl::Time> closed_since_;
  std::optional<absl::Time> quiet_since_;
};

}  // namespace

absl::StatusOr<Interaction> RunInteraction(Sandbox& sandbox, const RunSpec& program,
                                           const RunSpec& interactor, Approves approves,
                                           const StopToken& stop) {
  const auto run = [&](Sandbox::Slot& boxes, const RunSpec& program_spec,
                       const RunSpec& interactor_spec) -> absl::StatusOr<Interaction> {
    ASSIGN_OR_RETURN(Channel to_program, Channel::Open());
    ASSIGN_OR_RETURN(Channel to_interactor, Channel::Open());
    ASSIGN_OR_RETURN(Fd interactor_output, to_program.OpenWatchedEnd());
    ASSIGN_OR_RETURN(ActiveRun interactor_run,
                     ActiveRun::Start(*boxes[1], interactor_spec, to_interactor.pipe.read_end.get(),
                                      interactor_output.get()));
    interactor_output.Close();
    std::optional<Relay> relay;
    if (interactor.records_transcript) {
      ASSIGN_OR_RETURN(relay, Relay::Open(to_program, to_interactor));
    }
    ASSIGN_OR_RETURN(
        ActiveRun program_run,
        ActiveRun::Start(*boxes[0], program_spec,
                         relay ? relay->program_input() : to_program.pipe.read_end.get(),
                         relay ? relay->program_output() : to_interactor.pipe.write_end.get()));
    return Conversation(program_run, interactor_run, to_program, to_interactor, relay, approves)
        .Await(stop);
  };
  return InteractUntilFair(sandbox, 2, program, interactor, run, stop);
}

absl::StatusOr<Interaction> InteractUntilFair(Sandbox& sandbox, int boxes, const RunSpec& program,
                                              const RunSpec& interactor, InteractOnce run,
                                              const StopToken& stop) {
  Interaction interaction;
  const auto attempt = [&](int wall_factor) -> absl::StatusOr<RunResult> {
    std::array specs = {program, interactor};
    for (RunSpec& spec : specs) spec.limits.wall_time *= wall_factor;
    specs[1].has_priority = program.has_priority;  // The program would wait for it.
    const auto use = [&](Sandbox::Slot& slot) -> absl::StatusOr<RunResult> {
      ASSIGN_OR_RETURN(interaction, run(slot, specs[0], specs[1]));
      return std::move(interaction.program);
    };
    ASSIGN_OR_RETURN(RunResult result, sandbox.WithBoxes(boxes, program, use, stop));
    const RunResult& partner = interaction.interactor;
    result.waited = WaitForStrangers(result, partner.cpu_time);
    AddInteractorsTime(
        {.ran = partner.cpu_time, .waited = WaitForStrangers(partner, result.cpu_time)},
        wall_factor, result);
    return result;
  };
  ASSIGN_OR_RETURN(interaction.program, RetryIfStarved(attempt));
  return interaction;
}

}  // namespace assay
