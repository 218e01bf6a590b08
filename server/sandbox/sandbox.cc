#include "server/sandbox/sandbox.h"

#include "absl/memory/memory.h"
#include "server/sandbox/active_run.h"
#include "server/sandbox/communication.h"
#include "server/sandbox/data_files.h"
#include "server/sandbox/interaction.h"
#include "server/sandbox/trusted_interaction.h"
#include "server/sandbox/work_files.h"

namespace assay {

namespace {

// Called before a slot is taken, because every error after that counts as the host's fault.
absl::Status CheckSpec(const RunSpec& spec) {
  RETURN_IF_ERROR(CheckDataFiles(spec.data_files));
  return CheckWorkFiles(spec.work_files, spec.limits.scratch_bytes);
}

absl::Status CheckFilesAreIntact(const RunSpec& spec) {
  if (!spec.files_are_intact || spec.files_are_intact()) return absl::OkStatus();
  return absl::AbortedError("a program's files vanished from the cache");
}

absl::StatusOr<RunResult> RunWithProbes(Sandbox::Slot& slot, const RunSpec& program,
                                        Sandbox::RunInSlot run) {
  std::vector<ProbeTimes> probes;
  if (program.probe_before) {
    ASSIGN_OR_RETURN(probes.emplace_back(), slot[0]->Probe(program));
  }
  ASSIGN_OR_RETURN(RunResult result, run(slot));
  if (result.cpu_time > program.probe_above) {
    ASSIGN_OR_RETURN(probes.emplace_back(), slot[0]->Probe(program));
  }
  result.probes = std::move(probes);
  return result;
}

}  // namespace

Sandbox::Sandbox(BoxConfig::Options options, int slots)
    : options_(std::move(options)),
      slot_count_(slots),
      slots_(slots, [] { return std::make_unique<Slot>(); }) {}

absl::StatusOr<const BoxConfig*> Sandbox::config() {
  const absl::MutexLock lock(mutex_);
  const absl::Status started = config_ == nullptr ? Start() : absl::OkStatus();
  if (started.ok()) return config_.get();
  return HostSetupError(
      absl::StrCat("this host cannot isolate programs, so it runs none (see assay doctor): ",
                   started.message()));
}

absl::Status Sandbox::Start() {
  ASSIGN_OR_RETURN(std::unique_ptr<BoxConfig> config, BoxConfig::Create(options_));
  const RunSpec probe = {.arguments = {"/bin/true"}};
  const absl::StatusOr<RunResult> result = RunWith(*config, probe, {}, {});
  if (!result.ok() || !result->succeeded()) {
    slots_.DropIdle(absl::ZeroDuration());  // Its box refers to `config`.
    RETURN_IF_ERROR(result.status());
    return absl::InternalError("sandbox: /bin/true " + DescribeEnding(*result, probe.limits));
  }
  for (const Path& folder : std::exchange(to_hide_, {})) config->Hide(folder);
  config_ = std::move(config);
  return absl::OkStatus();
}

void Sandbox::Hide(const Path& folder) {
  const absl::MutexLock lock(mutex_);
  if (config_ == nullptr) {
    to_hide_.push_back(folder);
  } else {
    config_->Hide(folder);
  }
}

absl::StatusOr<RunResult> Sandbox::Run(const RunSpec& spec, const Content& input,
                                       const StopToken& stop) {
  RETURN_IF_ERROR(CheckSpec(spec));
  ASSIGN_OR_RETURN(const BoxConfig* const started, config());
  // An unknown call is a fault of the set-up, which no retry mends.
  RETURN_IF_ERROR(started->FilterFor(spec).status());
  absl::StatusOr<RunResult> result = RunWith(*started, spec, input, stop);
  RETURN_IF_ERROR(CheckFilesAreIntact(spec));
  return result;
}

absl::StatusOr<Interaction> Sandbox::Interact(const RunSpec& program, const RunSpec& interactor,
                                              Approves approves, const StopToken& stop) {
  RETURN_IF_ERROR(CheckSpec(program));
  RETURN_IF_ERROR(CheckSpec(interactor));
  absl::StatusOr<Interaction> result = RunInteraction(*this, program, interactor, approves, stop);
  RETURN_IF_ERROR(CheckFilesAreIntact(program));
  RETURN_IF_ERROR(CheckFilesAreIntact(interactor));
  return result;
}

absl::StatusOr<Interaction> Sandbox::Communicate(const RunSpec& program, const Copies& copies,
                                                 const RunSpec& manager, const Content& input,
                                                 Approves approves, const StopToken& stop) {
  RETURN_IF_ERROR(CheckSpec(program));
  RETURN_IF_ERROR(CheckSpec(manager));
  absl::StatusOr<Interaction> result =
      RunCommunication(*this, program, copies, manager, input, approves, stop);
  RETURN_IF_ERROR(CheckFilesAreIntact(program));
  RETURN_IF_ERROR(CheckFilesAreIntact(manager));
  return result;
}

absl::StatusOr<RunResult> Sandbox::InteractWithTrusted(const RunSpec& program,
                                                       TrustedInteractor interactor,
                                                       const StopToken& stop) {
  RETURN_IF_ERROR(CheckSpec(program));
  absl::StatusOr<RunResult> result = RunTrustedInteraction(*this, program, interactor, stop);
  RETURN_IF_ERROR(CheckFilesAreIntact(program));
  return result;
}

absl::StatusOr<RunResult> Sandbox::RunWith(const BoxConfig& config, const RunSpec& spec,
                                           const Content& input, const StopToken& stop) {
  return RetryIfStarved([&](int wall_factor) -> absl::StatusOr<RunResult> {
    RunSpec stretched = spec;
    stretched.limits.wall_time *= wall_factor;
    const auto run = [&](Slot& slot) -> absl::StatusOr<RunResult> {
      ASSIGN_OR_RETURN(const Fd sealed, SealedCopy(input));
      ASSIGN_OR_RETURN(ActiveRun active, ActiveRun::Start(*slot[0], stretched, sealed.get()));
      for (const std::array runs = {&active}; !active.result();) {
        RETURN_IF_ERROR(stop.Check());
        RETURN_IF_ERROR(ActiveRun::Poll(runs));
      }
      return *std::move(active.result());
    };
    return WithSlot(config, 1, spec, run, stop);
  });
}

absl::StatusOr<RunResult> Sandbox::WithBoxes(int boxes, const RunSpec& program, RunInSlot run,
                                             const StopToken& stop) {
  ASSIGN_OR_RETURN(const BoxConfig* const started, config());
  return WithSlot(*started, boxes, program, run, stop);
}

absl::StatusOr<RunResult> Sandbox::WithSlot(const BoxConfig& config, int boxes,
                                            const RunSpec& program, RunInSlot run,
                                            const StopToken& stop) {
  ASSIGN_OR_RETURN(Pool<Slot>::Lease slot, slots_.Acquire(stop));
  if (std::ssize(*slot) < boxes) slot->resize(boxes);
  for (std::unique_ptr<Box>& box : std::span(*slot).first(boxes)) {
    if (box != nullptr && box->HasDied()) box.reset();
    if (box != nullptr) continue;
    ASSIGN_OR_RETURN(box, Box::Open(config));
  }
  const CpuClaim claim(cores_);
  for (const std::unique_ptr<Box>& box : std::span(*slot).first(boxes)) box->set_cpu(claim.cpu());

  absl::StatusOr<RunResult> result = RunWithProbes(*slot, program, run);
  if (result.ok()) return result;
  slot.Discard();
  // `inspect_scratch` may have blamed the problem.
  return IsFault(Fault::kProblem, result.status()) ? result.status()
                                                   : WithFault(Fault::kHost, result.status());
}

absl::StatusOr<RunResult> RetryIfStarved(absl::FunctionRef<absl::StatusOr<RunResult>(int)> run) {
  int reruns = 0;
  for (const int wall_factor : kWallFactors) {
    ASSIGN_OR_RETURN(RunResult result, run(wall_factor));
    result.reruns = reruns++;
    if (!result.starved()) return result;
  }
  return absl::AbortedError("the host is too busy to time a program fairly");
}

}  // namespace assay
