#include "server/sandbox/dialogue.h"

#include <fcntl.h>

#include <array>

#include "server/sandbox/running.h"

namespace assay {
namespace {

// One direction of the talk. Both ends stay open here, so neither side notices the other's end.
struct Line {
  static absl::StatusOr<Line> Open() {
    ASSIGN_OR_RETURN(Pipe pipe, MakeProgramPipe());
    // Opened anew, so that not blocking does not reach the program's own end.
    ASSIGN_OR_RETURN(Fd sink, OpenFile(absl::StrCat("/proc/self/fd/", pipe.read_end.get()),
                                       O_RDONLY | O_NONBLOCK));
    return Line{.pipe = std::move(pipe), .sink = std::move(sink)};
  }

  // For when the reader is gone, so that the writer does not block. Returns whether any came.
  bool Discard() const {
    std::array<char, 1 << 16> buffer;
    return read(sink.get(), buffer.data(), buffer.size()) > 0;
  }

  Pipe pipe;
  Fd sink;
};

absl::StatusOr<Dialogue> Converse(Running& guest, Running& host, Line& to_guest, Line& to_host,
                                  const std::set<int>& approvals, const StopToken& stop) {
  Dialogue dialogue = {.host_decided = true};
  bool host_ending_seen = false;
  bool host_seemed_idle = false;
  bool discarding = false;
  for (const std::array runs = {&guest, &host}; !guest.result() || !host.result();) {
    RETURN_IF_ERROR(stop.Check());
    absl::Duration patience = StopToken::kPollInterval;
    if (guest.result() || host.result()) patience = absl::Microseconds(discarding ? 0 : 500);
    RETURN_IF_ERROR(Running::Advance(runs, patience));

    if (host.result()) {
      discarding = to_host.Discard();
      if (std::exchange(host_ending_seen, true)) continue;
      if (!approvals.contains(host.result()->exit_code())) {
        guest.box().Kill();
      } else {
        to_guest.pipe.write_end.Close();
      }
    } else if (guest.result()) {
      // In this order: a host that sleeps while there is nothing to discard is not blocked writing.
      const bool idle = to_host.pipe.write_end.valid() && UnreadBytes(to_host.sink.get()) == 0 &&
                        host.box().IsAsleep();
      discarding = to_guest.Discard();
      // Its threads are looked at one after another, so once could miss a hand-over between them.
      if (idle && !discarding && host_seemed_idle) {
        dialogue.host_decided = false;
        to_host.pipe.write_end.Close();
      }
      host_seemed_idle = idle && !discarding;
    }
  }
  dialogue.guest = *std::move(guest.result());
  dialogue.host = *std::move(host.result());
  return dialogue;
}

}  // namespace

absl::StatusOr<Dialogue> RunDialogue(Sandbox& sandbox, const RunSpec& guest, const RunSpec& host,
                                     const std::set<int>& approvals, const StopToken& stop) {
  Dialogue dialogue;
  const auto attempt = [&](int wall_factor) -> absl::StatusOr<RunResult> {
    std::array specs = {guest, host};
    for (RunSpec& spec : specs) spec.limits.wall_time *= wall_factor;
    const auto talk = [&](Box& guest_box, Box& host_box) {
      ASSIGN_OR_RETURN(Line to_guest, Line::Open());
      ASSIGN_OR_RETURN(Line to_host, Line::Open());
      ASSIGN_OR_RETURN(Running hosting,
                       Running::Start(host_box, specs[1], to_host.pipe.read_end.get(),
                                      to_guest.pipe.write_end.get()));
      ASSIGN_OR_RETURN(Running visiting,
                       Running::Start(guest_box, specs[0], to_guest.pipe.read_end.get(),
                                      to_host.pipe.write_end.get()));
      ASSIGN_OR_RETURN(dialogue, Converse(visiting, hosting, to_guest, to_host, approvals, stop));
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(sandbox.WithTwoBoxes(talk, stop));
    // The guest also waits while the host is kept from working. The host's work earns it more time
    // too, but not for ever, or a guest that never stops asking would get no verdict.
    dialogue.guest.waited += dialogue.host.waited;
    if (wall_factor != kWallFactors.back()) dialogue.guest.waited += dialogue.host.cpu_time;
    return dialogue.guest;
  };
  ASSIGN_OR_RETURN(dialogue.guest, RunUntilFed(attempt));
  return dialogue;
}

}  // namespace assay
