#include "server/sandbox/interaction.h"

#include <fcntl.h>

#include <array>

#include "server/sandbox/active_run.h"

namespace assay {
namespace {

// The pipe of one direction. Both ends stay open here, so neither side notices the other's end.
struct Channel {
  static absl::StatusOr<Channel> Open() {
    ASSIGN_OR_RETURN(Pipe pipe, MakeProgramPipe());
    // A separate open file description, so that O_NONBLOCK does not affect the reader's end.
    ASSIGN_OR_RETURN(Fd discard_end, OpenFile(absl::StrCat("/proc/self/fd/", pipe.read_end.get()),
                                              O_RDONLY | O_NONBLOCK));
    return Channel{.pipe = std::move(pipe), .discard_end = std::move(discard_end)};
  }

  // Discards pending bytes so that the writer cannot block. Returns true if there were any.
  bool Discard() const {
    std::array<char, 1 << 16> buffer;
    return read(discard_end.get(), buffer.data(), buffer.size()) > 0;
  }

  Pipe pipe;
  Fd discard_end;
};

absl::StatusOr<Interaction> AwaitBoth(ActiveRun& program, ActiveRun& interactor,
                                      Channel& to_program, Channel& to_interactor,
                                      const std::set<int>& approvals, const StopToken& stop) {
  Interaction interaction = {.interactor_decided = true};
  bool interactor_ending_seen = false;
  bool interactor_seemed_idle = false;
  bool discarding = false;
  for (const std::array runs = {&program, &interactor};
       !program.result() || !interactor.result();) {
    RETURN_IF_ERROR(stop.Check());
    absl::Duration timeout = StopToken::kPollInterval;
    if (program.result() || interactor.result()) timeout = absl::Microseconds(discarding ? 0 : 500);
    RETURN_IF_ERROR(ActiveRun::Poll(runs, timeout));

    if (interactor.result()) {
      discarding = to_interactor.Discard();
      if (std::exchange(interactor_ending_seen, true)) continue;
      if (!approvals.contains(interactor.result()->exit_code())) {
        program.box().Kill();
      } else {
        to_program.pipe.write_end.Close();
      }
    } else if (program.result()) {
      // The order matters: an interactor that sleeps, with nothing of its output left to discard
      // afterwards, was not blocked in a write.
      const bool idle = to_interactor.pipe.write_end.valid() &&
                        UnreadBytes(to_interactor.discard_end.get()) == 0 &&
                        interactor.box().IsAsleep();
      discarding = to_program.Discard();
      // Threads are sampled one by one, so a single sample could miss one waking another.
      if (idle && !discarding && interactor_seemed_idle) {
        interaction.interactor_decided = false;
        to_interactor.pipe.write_end.Close();
      }
      interactor_seemed_idle = idle && !discarding;
    }
  }
  interaction.program = *std::move(program.result());
  interaction.interactor = *std::move(interactor.result());
  return interaction;
}

}  // namespace

absl::StatusOr<Interaction> RunInteraction(Sandbox& sandbox, const RunSpec& program,
                                           const RunSpec& interactor,
                                           const std::set<int>& approvals, const StopToken& stop) {
  Interaction interaction;
  const auto attempt = [&](int wall_factor) -> absl::StatusOr<RunResult> {
    std::array specs = {program, interactor};
    for (RunSpec& spec : specs) spec.limits.wall_time *= wall_factor;
    const auto run_both = [&](Box& program_box, Box& interactor_box) {
      ASSIGN_OR_RETURN(Channel to_program, Channel::Open());
      ASSIGN_OR_RETURN(Channel to_interactor, Channel::Open());
      ASSIGN_OR_RETURN(ActiveRun interactor_run,
                       ActiveRun::Start(interactor_box, specs[1], to_interactor.pipe.read_end.get(),
                                        to_program.pipe.write_end.get()));
      ASSIGN_OR_RETURN(ActiveRun program_run,
                       ActiveRun::Start(program_box, specs[0], to_program.pipe.read_end.get(),
                                        to_interactor.pipe.write_end.get()));
      ASSIGN_OR_RETURN(interaction, AwaitBoth(program_run, interactor_run, to_program,
                                              to_interactor, approvals, stop));
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(sandbox.WithTwoBoxes(run_both, stop));
    // The program also waits while the interactor waits for a core or computes. The last attempt
    // leaves out the computing, or a program that never stops asking would get no verdict.
    interaction.program.waited += interaction.interactor.waited;
    if (wall_factor != kWallFactors.back())
      interaction.program.waited += interaction.interactor.cpu_time;
    return interaction.program;
  };
  ASSIGN_OR_RETURN(interaction.program, RetryIfStarved(attempt));
  return interaction;
}

}  // namespace assay
