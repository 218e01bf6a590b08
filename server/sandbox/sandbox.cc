#include "server/sandbox/sandbox.h"

#include "absl/memory/memory.h"
#include "server/sandbox/running.h"

namespace assay {

Sandbox::Sandbox(std::unique_ptr<Blueprint> blueprint, int slots)
    : blueprint_(std::move(blueprint)),
      slot_count_(slots),
      slots_(slots, [] { return std::make_unique<Slot>(); }) {}

absl::StatusOr<std::unique_ptr<Sandbox>> Sandbox::Open(const Blueprint::Options& options,
                                                       int slots) {
  ASSIGN_OR_RETURN(std::unique_ptr<Blueprint> blueprint, Blueprint::Draw(options));
  auto sandbox = absl::WrapUnique(new Sandbox(std::move(blueprint), slots));
  const RunSpec probe = {.arguments = {"/bin/true"}};
  ASSIGN_OR_RETURN(const RunResult result, sandbox->Run(probe, {}, {}));
  if (result.succeeded()) return sandbox;
  return absl::InternalError("sandbox: /bin/true " + DescribeEnding(result, probe.limits));
}

absl::StatusOr<RunResult> Sandbox::Run(const RunSpec& spec, const Content& input,
                                       const StopToken& stop) {
  return RunUntilFed([&](int wall_factor) -> absl::StatusOr<RunResult> {
    RunSpec stretched = spec;
    stretched.limits.wall_time *= wall_factor;
    RunResult result;
    const auto run = [&](Slot& slot) {
      ASSIGN_OR_RETURN(const Fd sealed, SealedCopy(input));
      ASSIGN_OR_RETURN(Running running, Running::Start(*slot[0], stretched, sealed.get()));
      for (const std::array runs = {&running}; !running.result();) {
        RETURN_IF_ERROR(stop.Check());
        RETURN_IF_ERROR(Running::Advance(runs));
      }
      result = *std::move(running.result());
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(WithSlot(1, run, stop));
    return result;
  });
}

absl::Status Sandbox::WithTwoBoxes(absl::FunctionRef<absl::Status(Box&, Box&)> use,
                                   const StopToken& stop) {
  return WithSlot(2, [&](Slot& slot) { return use(*slot[0], *slot[1]); }, stop);
}

absl::Status Sandbox::WithSlot(int boxes, absl::FunctionRef<absl::Status(Slot&)> use,
                               const StopToken& stop) {
  ASSIGN_OR_RETURN(Pool<Slot>::Lease slot, slots_.Acquire(stop));
  for (std::unique_ptr<Box>& box : std::span(*slot).first(boxes)) {
    if (box != nullptr && box->HasDied()) box.reset();
    if (box != nullptr) continue;
    ASSIGN_OR_RETURN(box, Box::Open(*blueprint_));
  }
  absl::Status status = use(*slot);
  if (!status.ok()) slot.Discard();
  return status;
}

absl::StatusOr<RunResult> RunUntilFed(absl::FunctionRef<absl::StatusOr<RunResult>(int)> run) {
  int reruns = 0;
  for (const int wall_factor : kWallFactors) {
    ASSIGN_OR_RETURN(RunResult result, run(wall_factor));
    result.reruns = reruns++;
    if (!result.starved()) return result;
  }
  return absl::AbortedError("the host is too busy to time a program fairly");
}

}  // namespace assay
