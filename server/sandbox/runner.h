#ifndef SERVER_SANDBOX_RUNNER_H_
#define SERVER_SANDBOX_RUNNER_H_

#include "absl/functional/function_ref.h"
#include "server/os/process_tree.h"
#include "server/os/stop_token.h"
#include "server/sandbox/run.h"
#include "server/text/content.h"

namespace assay {

struct Interaction {
  RunResult program;
  RunResult interactor;
  // Whether the interactor ended on what the program had written, and not because it was gone.
  bool interactor_decided = false;
};

// Whether an interactor that ended like this is content with the program.
using Approves = absl::FunctionRef<bool(const RunResult&)>;

// How an interactor ended that ran outside the sandbox.
struct TrustedEnding {
  bool approves = false;
  SchedulerTimes times;
};

// What an interactor outside the sandbox has of its program.
struct ProgramLink {
  Fd from_program;
  Fd to_program;
  // The program's limit.
  absl::Duration wall_time;
  // To be called once, when the interactor is ready, so that its start takes none of that time.
  absl::FunctionRef<void()> start_program;
};

// It is called on a thread of its own, and again if the run was starved.
using TrustedInteractor = absl::FunctionRef<absl::StatusOr<TrustedEnding>(ProgramLink)>;

// Runs untrusted programs. How a program ends is a value. An error is the host's fault, except
// INVALID_ARGUMENT for a RunSpec whose files break its rules. Thread-safe.
class Runner {
 public:
  virtual ~Runner() = default;

  // How many programs run at once.
  virtual int slots() const = 0;

  // Fails with the reason on a host that cannot isolate programs. The methods below check it too.
  virtual absl::Status CheckUsable() = 0;

  virtual absl::StatusOr<RunResult> Run(const RunSpec& spec, const Content& input,
                                        const StopToken& stop) = 0;

  // Runs two programs in one slot, joined by two pipes of 1 MiB. The result depends on what
  // they say, never on which is scheduled first:
  //
  // - Neither ever gets SIGPIPE.
  // - The interactor sees the end of its input only when the program has ended and the interactor
  //   has read all that came and waits for more. If it ends before that, it has decided. A program
  //   that only closes its output has not ended.
  // - When the interactor closes its output and lives on, the program sees the end of its input.
  //   The other rules still hold, whatever the program does then.
  // - When the interactor ends in a way that `approves` takes, the program sees the end
  //   of its input and runs on. When it ends in any other way, the program is killed.
  virtual absl::StatusOr<Interaction> Interact(const RunSpec& program, const RunSpec& interactor,
                                               Approves approves, const StopToken& stop) = 0;

  // The same for an interactor that is trusted to tell whether it met the end of its input, which
  // comes as soon as the program has ended. An error of the interactor's is passed on.
  virtual absl::StatusOr<RunResult> InteractWithTrusted(const RunSpec& program,
                                                        TrustedInteractor interactor,
                                                        const StopToken& stop) = 0;
};

}  // namespace assay

#endif  // SERVER_SANDBOX_RUNNER_H_
