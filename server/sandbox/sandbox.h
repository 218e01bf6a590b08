#ifndef SERVER_SANDBOX_SANDBOX_H_
#define SERVER_SANDBOX_SANDBOX_H_

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "server/os/cores.h"
#include "server/os/pool.h"
#include "server/sandbox/box.h"
#include "server/sandbox/box_config.h"
#include "server/sandbox/runner.h"

namespace assay {

// The real Runner: one program to a slot, in the order in which they were asked for. A slot in use
// has a CPU to itself. It starts on first use, by running a trivial program to prove that isolation
// works.
class Sandbox final : public Runner {
 public:
  Sandbox(BoxConfig::Options options, int slots);

  int slots() const override { return slot_count_; }
  absl::Status CheckUsable() override { return config().status(); }
  // A starved run is repeated with more wall time. If that does not help, it is an error.
  absl::StatusOr<RunResult> Run(const RunSpec& spec, const Content& input,
                                const StopToken& stop) override;
  absl::StatusOr<Interaction> Interact(const RunSpec& program, const RunSpec& interactor,
                                       Approves approves, const StopToken& stop) override;
  absl::StatusOr<Interaction> Communicate(const RunSpec& program, const Copies& copies,
                                          const RunSpec& manager, const Content& input,
                                          Approves approves, const StopToken& stop) override;
  absl::StatusOr<RunResult> InteractWithTrusted(const RunSpec& program,
                                                TrustedInteractor interactor,
                                                const StopToken& stop) override;

  // Hides a folder of answers or records from all later runs, even if it lies under /usr.
  void Hide(const Path& folder);

  // Starts the sandbox if need be, and returns what this host enforces.
  absl::StatusOr<const BoxConfig*> config();
  const Cores& cores() const { return cores_; }
  int busy_slots() { return slot_count_ - slots_.available(); }

  // The boxes of programs that run together. Each is opened when it is first needed.
  using Slot = std::vector<std::unique_ptr<Box>>;
  using RunInSlot = absl::FunctionRef<absl::StatusOr<RunResult>(Slot&)>;
  // Calls `run` with a slot that has at least this many, and makes the probes that `program` asks
  // for around it.
  absl::StatusOr<RunResult> WithBoxes(int boxes, const RunSpec& program, RunInSlot run,
                                      const StopToken& stop);

 private:
  absl::Status Start() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::StatusOr<RunResult> RunWith(const BoxConfig& config, const RunSpec& spec,
                                    const Content& input, const StopToken& stop);
  absl::StatusOr<RunResult> WithSlot(const BoxConfig& config, int boxes, const RunSpec& program,
                                     RunInSlot run, const StopToken& stop);

  const BoxConfig::Options options_;
  const int slot_count_;
  const Cores cores_ = Cores::OfThisProcess();
  absl::Mutex mutex_;
  std::vector<Path> to_hide_ ABSL_GUARDED_BY(mutex_);
  // Null until the sandbox has started, and never replaced after that.
  std::unique_ptr<BoxConfig> config_ ABSL_GUARDED_BY(mutex_);
  Pool<Slot> slots_;
};

inline constexpr std::array kWallFactors = {1, 3, 9};

// Calls `run` with each factor for its wall time, until its result is not starved.
absl::StatusOr<RunResult> RetryIfStarved(absl::FunctionRef<absl::StatusOr<RunResult>(int)> run);

}  // namespace assay

#endif  // SERVER_SANDBOX_SANDBOX_H_
