#ifndef SERVER_SANDBOX_SANDBOX_H_
#define SERVER_SANDBOX_SANDBOX_H_

#include <array>
#include <memory>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/os/pool.h"
#include "server/sandbox/blueprint.h"
#include "server/sandbox/box.h"
#include "server/sandbox/run.h"
#include "server/text/content.h"

namespace assay {

// Runs untrusted programs, one to a slot, in the order in which they were asked for. A program's
// fate is a value; an error is the judge's own failure. Thread-safe.
class Sandbox {
 public:
  // Runs a trivial program to prove that isolation works, and fails with the reason if it does not.
  static absl::StatusOr<std::unique_ptr<Sandbox>> Open(const Blueprint::Options& options,
                                                       int slots);

  // A starved run is repeated with more wall time. If that does not help, it is an error.
  absl::StatusOr<RunResult> Run(const RunSpec& spec, const Content& input, const StopToken& stop);

  // Lends a slot's two boxes, for programs that take turns.
  absl::Status WithTwoBoxes(absl::FunctionRef<absl::Status(Box&, Box&)> use, const StopToken& stop);

  Blueprint& blueprint() { return *blueprint_; }
  int busy_slots() { return slot_count_ - slots_.available(); }

 private:
  // The second box is opened when it is first needed.
  using Slot = std::array<std::unique_ptr<Box>, 2>;

  Sandbox(std::unique_ptr<Blueprint> blueprint, int slots);

  absl::Status WithSlot(int boxes, absl::FunctionRef<absl::Status(Slot&)> use,
                        const StopToken& stop);

  const std::unique_ptr<Blueprint> blueprint_;
  const int slot_count_;
  Pool<Slot> slots_;
};

inline constexpr std::array kWallFactors = {1, 3, 9};

// Calls `run` with each factor for its wall time, until its result is not starved.
absl::StatusOr<RunResult> RunUntilFed(absl::FunctionRef<absl::StatusOr<RunResult>(int)> run);

}  // namespace assay

#endif  // SERVER_SANDBOX_SANDBOX_H_
